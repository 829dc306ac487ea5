package io.joinpilot.hive.read;

import static java.util.stream.Collectors.toList;

import io.joinpilot.estimate.InputEstimate;
import io.joinpilot.hive.table.TableRead;
import io.joinpilot.hive.table.TableSize;
import io.joinpilot.join.StatsState;
import io.joinpilot.join.Words;
import io.joinpilot.log.PlanRecord;
import org.apache.hadoop.hive.ql.plan.Statistics;

/** What the log says of a join's input. It reads no file that a decision has not read. */
final class InputRecord {
  private InputRecord() {}

  static PlanRecord.Input of(JoinInput input) {
    boolean checked = input.filesChecked();
    InputEstimate estimate = input.asKnown();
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
    record.stats = Words.of(input.state(checked));
    record.unanalyzed =
        input.reads().stream()
            .filter(read -> read.size(checked).state != StatsState.FRESH && read.canBeAnalyzed())
            .map(TableRead::name)
            .distinct()
            .collect(toList());
    return record;
  }
}
