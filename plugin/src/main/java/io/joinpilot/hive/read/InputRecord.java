package io.joinpilot.hive.read;

import static java.util.stream.Collectors.toList;

import io.joinpilot.estimate.InputEstimate;
import io.joinpilot.hive.table.TableRead;
import io.joinpilot.hive.table.TableSize;
import io.joinpilot.join.StatsState;
import io.joinpilot.join.Words;
import io.joinpilot.log.PlanRecord;
import io.joinpilot.log.RunRecord;
import java.util.List;
import java.util.function.Function;
import org.apache.hadoop.hive.ql.plan.Statistics;

/** What the log says of a join's input. It reads no file that a decision has not read. */
public final class InputRecord {
  private InputRecord() {}

  static PlanRecord.Input of(JoinInput input, InputEstimate estimate, boolean checked) {
    PlanRecord.Input record = new PlanRecord.Input();
    record.alias = input.alias();
    record.table = input.table().orElse(null);
    record.reads = input.tableNames();
    record.rows = TableSize.orNull(estimate.rows.likely);
    record.hivesRows =
        input.edges.stream()
            .findFirst()
            .map(edge -> edge.feeder.getStatistics())
            .map(Statistics::getNumRows)
            .orElse(null);
    record.rowsMax = TableSize.orNull(estimate.rows.max);
    record.size = TableSize.orNull(input.bytes(checked));
    record.memory = TableSize.orNull(estimate.memory(input.layout));
    record.memoryMax = TableSize.orNull(estimate.maxMemory(input.layout));
    record.sizedBy = record.rows == null ? null : Words.of(estimate.sizedBy());
    record.literals = input.literals();
    record.stats = stats(input, read -> read.size(checked));
    record.unanalyzed = unanalyzed(input, read -> read.size(checked));
    return record;
  }

  /** Adds what was found out since the plan was logged. */
  public static void addFindings(JoinInput input, PlanRecord.Input planned, RunRecord.Input ran) {
    String stats = stats(input, TableRead::latestSize);
    if (!stats.equals(planned.stats) && !stats.equals(PlanRecord.Input.UNCHECKED)) {
      ran.stats = stats;
      ran.unanalyzed = unanalyzed(input, TableRead::latestSize);
    }
    ran.keySkew = planned.keySkew == null ? input.knownKeySkew() : null;
  }

  private static String stats(JoinInput input, Function<TableRead, TableSize> size) {
    return TableSize.stats(input.reads().stream().map(size).collect(toList()));
  }

  private static List<String> unanalyzed(JoinInput input, Function<TableRead, TableSize> size) {
    return input.reads().stream()
        .filter(read -> size.apply(read).state != StatsState.FRESH && read.canBeAnalyzed())
        .map(TableRead::name)
        .distinct()
        .collect(toList());
  }
}
