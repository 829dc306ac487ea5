package io.joinpilot.history;

import java.util.LinkedHashMap;
import java.util.Map;

/** A map that forgets its least recently used entry when it is full. Not thread-safe. */
final class Lru<V> extends LinkedHashMap<String, V> {
  private static final long serialVersionUID = 1;

  private final int capacity;

  Lru(int capacity) {
    super(16, 0.75f, /* accessOrder= */ true);
    this.capacity = capacity;
  }

  @Override
  protected boolean removeEldestEntry(Map.Entry<String, V> eldest) {
    return size() > capacity;
  }
}
