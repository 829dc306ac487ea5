package io.joinpilot.lifecycle;

import io.joinpilot.config.RuleLocation;
import io.joinpilot.lookup.TimeLimit;
import io.joinpilot.rules.Loaded;
import java.util.List;
import java.util.stream.Collectors;

/** A rule file in force for a statement. */
public final class RuleListing {
  public final Loaded loaded;
  public final boolean isServers;

  private RuleListing(RuleLocation file, TimeLimit limit) {
    loaded = file.load(limit);
    isServers = file.isServers;
  }

  public static List<RuleListing> of(Statement statement) {
    return statement.settings.ruleFiles.stream()
        .map(file -> new RuleListing(file, statement.timeLimit))
        .collect(Collectors.toList());
  }
}
