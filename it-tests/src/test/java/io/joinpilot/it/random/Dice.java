package io.joinpilot.it.random;

import java.util.List;
import java.util.Random;

/** The choices that a seed makes. */
@SuppressWarnings("serial")
final class Dice extends Random {
  Dice(long seed) {
    super(seed);
  }

  boolean chance(int percent) {
    return nextInt(100) < percent;
  }

  <T> T pick(List<T> options) {
    return options.get(nextInt(options.size()));
  }

  @SafeVarargs
  final <T> T pick(T first, T... others) {
    int choice = nextInt(others.length + 1);
    return choice == 0 ? first : others[choice - 1];
  }
}
