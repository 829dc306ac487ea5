package io.joinpilot.lifecycle;

import io.joinpilot.config.RuleLocation;
import io.joinpilot.rules.Loaded;
import java.util.List;
import java.util.stream.Collectors;

/** A rule file in force for a statement. */
public final class RuleListing {
  public final Loaded loaded;
  public final boolean isServers;

  private RuleListing(RuleLocation file) {
    loaded = file.load();
    isServers = file.isServers;
  }

  public static List<RuleListing> of(Statement statement) {
    return statement.settings.ruleFiles.stream().map(RuleListing::new).collect(Collectors.toList());
  }
}
