package io.joinpilot.it.bench;

import io.joinpilot.it.fixture.HiveSession;
import java.nio.file.Path;
import java.util.List;

/** One of the ways to plan a query that the benchmark compares. */
record Setup(String name, boolean hooked, boolean raised, String ruleFile, String logDir) {
  static final String HOOK = "io.joinpilot.JoinPilotHook";
  static final Setup STOCK = new Setup("stock", false, false, "", "");
  static final Setup RAISED = new Setup("raised", false, true, "", "");
  static final Setup AUTO = new Setup("auto", true, false, "", "");
  static final List<Setup> ALWAYS = List.of(STOCK, RAISED, AUTO);
  static final long BUDGET = 1_000_000_000;

  /** Auto with a log of its own, so that what it learns does not reach the other setups. */
  static Setup secondRun(Path logDir) {
    return new Setup("second run", true, false, "", logDir.toString());
  }

  /** With no lifetime hook, auto learns nothing between runs, so each run has the same plan. */
  void applyTo(HiveSession hive) {
    hive.set("hive.semantic.analyzer.hook", hooked ? HOOK : "");
    hive.set(
        "hive.auto.convert.join.noconditionaltask.size",
        String.valueOf(raised ? BUDGET : 10_000_000));
    hive.set("hive.mapjoin.smalltable.filesize", String.valueOf(raised ? BUDGET : 25_000_000));
    hive.set("joinpilot.auto", "true");
    hive.set("joinpilot.memory.budget", String.valueOf(BUDGET));
    hive.set("joinpilot.rules", ruleFile);
    hive.set("joinpilot.log.dir", logDir);
  }
}
