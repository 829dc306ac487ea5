package io.joinpilot.report;

import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;

/** Tallies by key. When there are too many keys, the half with the lowest scores is forgotten. */
public final class Ranking<T> {
  private final int capacity;
  private final Comparator<T> bestFirst;
  private final Map<String, T> tallies = new LinkedHashMap<>();
  private boolean forgot;

  public Ranking(int capacity, ToLongFunction<T> score) {
    this.capacity = capacity;
    bestFirst = Comparator.comparingLong(score).reversed();
  }

  public T tally(String key, Supplier<T> create) {
    T tally = tallies.get(key);
    if (tally == null) {
      if (tallies.size() >= capacity) {
        forgetWorseHalf();
      }
      tally = create.get();
      tallies.put(key, tally);
    }
    return tally;
  }

  Optional<T> existing(String key) {
    return Optional.ofNullable(tallies.get(key));
  }

  /** Highest score first. */
  public List<T> ranked() {
    return tallies.values().stream().sorted(bestFirst).collect(toList());
  }

  /** If so, a tally is a lower bound. */
  public boolean forgot() {
    return forgot;
  }

  private void forgetWorseHalf() {
    List<Map.Entry<String, T>> entries = new ArrayList<>(tallies.entrySet());
    entries.sort(Map.Entry.comparingByValue(bestFirst));
    entries.subList(capacity / 2, entries.size()).forEach(entry -> tallies.remove(entry.getKey()));
    forgot = true;
  }
}
