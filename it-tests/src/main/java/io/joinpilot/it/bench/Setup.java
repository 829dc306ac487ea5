package io.joinpilot.it.bench;

import io.joinpilot.it.fixture.HiveSession;
import java.util.List;

/** One of the ways to plan a query that the benchmark compares. */
record Setup(String name, boolean hooked, boolean raised, String ruleFile) {
  static final Setup STOCK = new Setup("stock", false, false, "");
  static final Setup RAISED = new Setup("raised", false, true, "");
  static final Setup AUTO = new Setup("auto", true, false, "");
  static final List<Setup> ALWAYS = List.of(STOCK, RAISED, AUTO);
  static final long BUDGET = 1_000_000_000;

  /** With no lifetime hook, auto learns nothing between runs, so each run has the same plan. */
  void applyTo(HiveSession hive) {
    hive.set("hive.semantic.analyzer.hook", hooked ? "io.joinpilot.JoinPilotHook" : "");
    hive.set(
        "hive.auto.convert.join.noconditionaltask.size",
        String.valueOf(raised ? BUDGET : 10_000_000));
    hive.set("hive.mapjoin.smalltable.filesize", String.valueOf(raised ? BUDGET : 25_000_000));
    hive.set("joinpilot.auto", "true");
    hive.set("joinpilot.memory.budget", String.valueOf(BUDGET));
    hive.set("joinpilot.rules", ruleFile);
  }
}
