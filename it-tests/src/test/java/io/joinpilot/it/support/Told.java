package io.joinpilot.it.support;

import io.joinpilot.it.fixture.Result;
import io.joinpilot.log.BranchRecord;
import io.joinpilot.log.LogRecord;
import io.joinpilot.log.PlanRecord;
import io.joinpilot.log.RunRecord;
import java.util.List;

/** What Hive answered to one statement, and what JoinPilot told of it. */
public record Told(Result result, List<LogRecord> records) {
  public static List<String> lines(List<String> console) {
    return console.stream()
        .filter(line -> line.contains("JoinPilot: "))
        .map(line -> line.substring(line.indexOf("JoinPilot: ")))
        .toList();
  }

  public String console() {
    return String.join("\n", lines(result.console()));
  }

  public List<List<String>> rows() {
    return result.rows();
  }

  /** For the answer to EXPLAIN. */
  public HivePlan hivePlan() {
    return new HivePlan(result.text());
  }

  public List<PlanRecord> plans() {
    return all(PlanRecord.class);
  }

  /** Of the last attempt. */
  public PlanRecord plan() {
    return plans().get(plans().size() - 1);
  }

  public PlanRecord.Join join() {
    return plan().joins.get(0);
  }

  public PlanRecord.Input input(String alias) {
    return plan().joins.stream()
        .flatMap(join -> join.inputs.stream())
        .filter(input -> input.alias.equals(alias))
        .findFirst()
        .orElseThrow();
  }

  /** Each as {@code source action input outcome}. */
  public List<String> outcomes() {
    return plan().joins.stream()
        .flatMap(join -> join.requests.stream())
        .map(r -> String.join(" ", r.source, r.action, r.input, r.outcome))
        .toList();
  }

  /** Each join's strategy, stage, decider and hashed inputs. */
  public List<String> decisions() {
    return plan().joins.stream()
        .map(
            join ->
                String.join(" ", join.strategy, join.stage, join.decidedBy)
                    + join.inputs.stream().filter(i -> i.broadcast).map(i -> i.alias).toList())
        .toList();
  }

  public List<BranchRecord> branches() {
    return all(BranchRecord.class);
  }

  public List<RunRecord> runs() {
    return all(RunRecord.class);
  }

  public RunRecord run() {
    return runs().get(runs().size() - 1);
  }

  private <T> List<T> all(Class<T> type) {
    return records.stream().filter(type::isInstance).map(type::cast).toList();
  }
}
