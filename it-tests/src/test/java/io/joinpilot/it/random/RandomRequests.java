package io.joinpilot.it.random;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The rules and settings under which a random query over these tables runs. */
final class RandomRequests {
  final List<String> rules = new ArrayList<>();
  final Map<String, Object> settings = new LinkedHashMap<>();

  private final Dice dice;
  private final List<WildTable> tables;

  /** Hive would either broadcast these small tables or, told that none is small, shuffle them. */
  RandomRequests(Dice dice, Focus focus, List<WildTable> tables, boolean hasRanges) {
    this.dice = dice;
    this.tables = tables;
    if (hasRanges) {
      rules.add("name: ranges, when: { condition: [range, or] }, then: index");
    }
    boolean hiveBroadcasts = dice.chance(50);
    settings.put("hive.auto.convert.join.noconditionaltask.size", hiveBroadcasts ? 10_000_000 : 1);
    settings.put(
        "hive.mapjoin.smalltable.filesize", hiveBroadcasts || dice.chance(20) ? 25_000_000 : 1);
    settings.put("mapreduce.job.reduces", dice.pick(-1, -1, -1, 2));
    settings.put("hive.cbo.enable", dice.chance(80));
    settings.put("hive.vectorized.execution.enabled", dice.chance(90));
    String one = dice.pick(tables).name();
    settings.put(
        "joinpilot.broadcast", hiveBroadcasts ? dice.pick("", one) : dice.pick("*", "*", one));
    settings.put(
        "joinpilot.shuffle",
        hiveBroadcasts ? dice.pick("*", "*", dice.pick(tables).name(), "") : "");
    settings.put("joinpilot.auto", dice.chance(30));
    settings.put("joinpilot.memory.budget", dice.pick("1GB", "1GB", "1GB", "1GB", "20KB"));
    for (int rule = dice.nextInt(3); rule > 0; rule--) {
      rules.add(
          "name: r%d, when: { %s }, then: %s"
              .formatted(
                  rule,
                  condition(),
                  dice.pick("broadcast", "broadcast", "shuffle", "stream", "keep")));
    }
    if (focus == Focus.FULL) {
      rules.add("name: nulls, when: { join: full }, then: spread");
      settings.put("mapreduce.job.reduces", 3);
    } else if (focus == Focus.PARTITIONS) {
      rules.add("name: days, when: { reads: 'w_by_*' }, then: filter");
    } else if (focus == Focus.INNER) {
      rules.add("name: keys, when: { join: inner }, then: filter");
    }
    // Each column has a few values, so most keys are hot.
    if (dice.chance(50)) {
      rules.add(
          "name: hot, when: { %s }, then: spread"
              .formatted(dice.pick("key_skew: '> 10%'", "rows: '>= 0'", condition())));
      settings.put("mapreduce.job.reduces", 3);
    }
    if (dice.chance(50)) {
      rules.add(
          "name: early, when: { %s }, then: filter"
              .formatted(dice.pick("rows: '>= 0'", condition())));
    }
  }

  private String condition() {
    return dice.pick(
        "table: " + dice.pick(tables).name(),
        "reads: " + dice.pick(tables).name(),
        "rows: '< " + dice.pick("15", "25", "1K") + "'",
        "join: [left, right, anti]",
        "other: { table: " + dice.pick(tables).name() + " }");
  }

  @Override
  public String toString() {
    return rules + "\n" + settings;
  }
}
