package io.joinpilot.hive.stats;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** A small cache that all statements share: the least recently used entry goes first. */
public final class Recent<K, V> {
  private final int capacity;
  private final long lifetimeNanos;
  private final Map<K, Stored<V>> entries = new LinkedHashMap<>(16, 0.75f, true);

  public Recent(int capacity, long lifetimeNanos) {
    this.capacity = capacity;
    this.lifetimeNanos = lifetimeNanos;
  }

  public synchronized Optional<V> get(K key) {
    return Optional.ofNullable(entries.get(key))
        .filter(stored -> System.nanoTime() - stored.at < lifetimeNanos)
        .map(stored -> stored.value);
  }

  public synchronized void put(K key, V value) {
    entries.put(key, new Stored<>(value));
    if (entries.size() > capacity) {
      entries.remove(entries.keySet().iterator().next());
    }
  }

  private static final class Stored<V> {
    final V value;
    final long at = System.nanoTime();

    Stored(V value) {
      this.value = value;
    }
  }
}
