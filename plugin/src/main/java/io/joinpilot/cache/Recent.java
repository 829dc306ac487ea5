package io.joinpilot.cache;

import java.util.Map;
import java.util.Optional;

/** A small cache that all statements share: the least recently used entry goes first. */
public final class Recent<K, V> {

  private final long lifetimeNanos;
  private final Map<K, Stored<V>> entries;

  public Recent(int capacity, long lifetimeNanos) {
    this.entries = new Lru<>(capacity);
    this.lifetimeNanos = lifetimeNanos;
  }

  public synchronized Optional<V> get(K key) {
    return Optional.ofNullable(entries.get(key))
        .filter(stored -> System.nanoTime() - stored.at < lifetimeNanos)
        .map(stored -> stored.value);
  }

  public synchronized void put(K key, V value) {
    entries.put(key, new Stored<>(value));
  }

  private static final class Stored<V> {
    final V value;
    final long at = System.nanoTime();

    Stored(V value) {
      this.value = value;
    }
  }
}
