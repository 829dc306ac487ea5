package io.joinpilot.udtf;

import io.joinpilot.lifecycle.Compilation;
import io.joinpilot.lifecycle.Preview;
import io.joinpilot.log.ConsoleLines;
import io.joinpilot.log.PlanRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.hive.ql.exec.Description;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.UDFType;

/** {@code joinpilot_explain}. */
@Description(
    name = "joinpilot_explain",
    value =
        "_FUNC_(statement) - For each join of a statement, which is compiled and not run:"
            + " what Hive alone would do, what JoinPilot does, and why",
    extended = "SELECT joinpilot_explain('SELECT ... FROM a JOIN b ON a.id = b.id')")
@UDFType(deterministic = false)
public final class ExplainFunction extends TableFunction {
  @Override
  String[] columns() {
    return new String[] {
      "join_id int",
      "join_type string",
      "inputs string",
      "hive_strategy string",
      "hive_broadcast string",
      "strategy string",
      "broadcast string",
      "broadcast_memory bigint",
      "stage string",
      "decided_by string",
      "reason string",
      "requests string",
      "join_condition string",
      "output_rows bigint",
      "fan_out double"
    };
  }

  @Override
  int arity() {
    return 1;
  }

  @Override
  List<Object[]> compute(Compilation compilation, List<String> arguments) throws HiveException {
    if (compilation.hasTouchingLiterals()) {
      throw new HiveException(
          "Hive does not read '' as a quote, but drops it. Write \\' instead, or put the statement in double quotes");
    }
    String sql = arguments.get(0).trim();
    sql = sql.endsWith(";") ? sql.substring(0, sql.length() - 1) : sql;
    List<PlanRecord.Join> ofHive = Preview.hivesOwn(compilation, sql);
    List<PlanRecord.Join> unpaired = new ArrayList<>(ofHive);
    List<Object[]> rows = new ArrayList<>();
    List<PlanRecord.Join> steered = Preview.steered(compilation, sql);
    String caveat =
        compilation.statement.timeLimit.ranOut()
            ? "; not all files were read within joinpilot.lookup.timeout"
            : "";
    for (PlanRecord.Join join : steered) {
      // Where Hive lets scans or whole joins share their work, only the tables tell which is which.
      Optional<PlanRecord.Join> hives =
          Stream.of(
                  unpaired.stream().filter(other -> other.signature.equals(join.signature)),
                  unpaired.stream().filter(other -> tables(other).equals(tables(join))),
                  ofHive.stream().filter(other -> tables(other).equals(tables(join))))
              .flatMap(candidates -> candidates)
              .findFirst();
      hives.ifPresent(unpaired::remove);
      rows.add(
          row(
              join.id,
              join.type,
              ConsoleLines.heading(join),
              hives.map(own -> own.strategy).orElse(null),
              hives.flatMap(ExplainFunction::hashed).orElse(null),
              join.strategy,
              hashed(join).orElse(null),
              join.inputs.stream()
                  .filter(input -> input.broadcast && input.memory != null)
                  .map(input -> input.memory)
                  .reduce(Long::sum)
                  .orElse(null),
              join.stage,
              join.decidedBy,
              join.reason + caveat,
              join.requests.stream().map(ConsoleLines::request).collect(Collectors.joining("; ")),
              join.condition,
              join.outputRows,
              join.fanOut));
    }
    return rows;
  }

  private static List<List<String>> tables(PlanRecord.Join join) {
    return join.inputs.stream().map(input -> input.reads).collect(Collectors.toList());
  }

  static Optional<String> hashed(PlanRecord.Join join) {
    return Optional.of(ConsoleLines.hashed(join)).filter(aliases -> !aliases.isEmpty());
  }
}
