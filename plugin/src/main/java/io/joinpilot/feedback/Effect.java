package io.joinpilot.feedback;

import io.joinpilot.decide.Request;
import io.joinpilot.join.Words;
import io.joinpilot.log.RunRecord;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** What one plan of a statement did to its run time. */
public final class Effect {
  /** Its latest run, which names the statement and the plan. */
  public final TimedRun latest;

  /** None for Hive's own plan. */
  public final List<String> deciders;

  public final int runs;
  public final long medianMillis;
  public final Comparison toHivesOwn;

  Effect(List<TimedRun> ofPlan, boolean isHivesOwn, Comparison toHivesOwn) {
    this.latest = ofPlan.get(ofPlan.size() - 1);
    this.deciders = isHivesOwn ? Collections.emptyList() : latest.deciders;
    this.runs = ofPlan.size();
    long[] millis = ofPlan.stream().mapToLong(run -> run.millis).sorted().toArray();
    this.medianMillis = (millis[runs / 2] + millis[(runs - 1) / 2]) / 2;
    this.toHivesOwn = toHivesOwn;
  }

  public String decidedBy() {
    return deciders.isEmpty() ? Request.HIVE : String.join(", ", deciders);
  }

  public boolean is(Comparison.Verdict verdict) {
    return toHivesOwn.verdict == verdict;
  }

  /** Whether it is auto's alone, by estimates or by earlier runs' counts. */
  public boolean isAutos() {
    return !deciders.isEmpty()
        && Arrays.asList(Request.AUTO, Request.HISTORY).containsAll(deciders);
  }

  /** Negative for a loss, and 0 without a verdict. */
  public long savedMillisPerRun() {
    return is(Comparison.Verdict.UNCLEAR)
        ? 0
        : Math.round((double) medianMillis * (1 / toHivesOwn.ratio - 1));
  }

  public long savedMillis() {
    return runs * savedMillisPerRun();
  }

  public RunRecord.PlanEffect describe() {
    RunRecord.PlanEffect effect = new RunRecord.PlanEffect();
    effect.planId = latest.planId;
    effect.decidedBy = decidedBy();
    effect.ratio = Words.rounded(toHivesOwn.ratio);
    effect.verdict = Words.of(toHivesOwn.verdict);
    return effect;
  }
}
