package io.joinpilot.rules;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Consumer;

/**
 * Finds the few globs that a name may match without trying them all. A literal glob is filed under
 * its name, any other under the rarest of its fragments.
 */
final class GlobIndex<T> {
  private final Map<String, List<T>> byName = new HashMap<>();
  private final Map<String, List<T>> byFragment = new HashMap<>();
  private final SortedSet<Integer> fragmentLengths = new TreeSet<>();

  void add(Glob glob, T value) {
    String key = key(glob);
    shelf(glob).computeIfAbsent(key, k -> new ArrayList<>(1)).add(value);
    if (!glob.isLiteral()) {
      fragmentLengths.add(key.length());
    }
  }

  /** How many values are already filed where this glob would go. */
  int crowd(Glob glob) {
    return filed(shelf(glob), key(glob)).size();
  }

  /** Offers at least the values of all globs that match the folded name, or cover it as a glob. */
  void candidates(String name, Consumer<T> visitor) {
    filed(byName, name).forEach(visitor);
    Set<String> seen = new HashSet<>();
    for (int length : fragmentLengths.headSet(name.length() + 1)) {
      for (int start = 0; start + length <= name.length(); start++) {
        String fragment = name.substring(start, start + length);
        List<T> values = byFragment.get(fragment);
        if (values != null && seen.add(fragment)) {
          values.forEach(visitor);
        }
      }
    }
  }

  private Map<String, List<T>> shelf(Glob glob) {
    return glob.isLiteral() ? byName : byFragment;
  }

  private String key(Glob glob) {
    if (glob.isLiteral()) {
      return glob.pattern();
    }
    // A glob of wildcards alone goes under the empty fragment, which every name contains.
    return glob.fragments().stream()
        .min(
            Comparator.<String>comparingInt(fragment -> filed(byFragment, fragment).size())
                .thenComparingInt(fragment -> -fragment.length()))
        .orElse("");
  }

  private List<T> filed(Map<String, List<T>> shelf, String key) {
    return shelf.getOrDefault(key, Collections.emptyList());
  }
}
