package io.joinpilot.lifecycle;

import io.joinpilot.cache.Recent;
import io.joinpilot.log.LogFolder;
import io.joinpilot.rules.Rule;
import io.joinpilot.rules.RuleSet;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Names the rules in force once a day, so that the log can tell which never fire. */
final class RulesInForce {
  private static final Recent<List<Object>, Boolean> TOLD = new Recent<>(256, Long.MAX_VALUE);

  private RulesInForce() {}

  static synchronized @Nullable List<String> ifNewToday(LogFolder folder, List<RuleSet> ruleSets) {
    // By identity, and without holding on to rule sets that have been replaced.
    List<Integer> versions =
        ruleSets.stream().map(System::identityHashCode).collect(Collectors.toList());
    List<Object> key = Arrays.asList(folder.key(), LocalDate.now(ZoneOffset.UTC), versions);
    if (ruleSets.isEmpty() || TOLD.get(key).isPresent()) {
      return null;
    }
    TOLD.put(key, true);
    return ruleSets.stream()
        .flatMap(rules -> rules.rules().stream())
        .map(Rule::name)
        .collect(Collectors.toList());
  }
}
