package io.joinpilot.report;

import static java.util.stream.Collectors.toList;

import io.joinpilot.log.PlanRecord;
import java.time.Instant;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The tables whose statistics were stale or missing when a join last read them. */
public final class UnanalyzedTables {
  private final Ranking<Table> tables = new Ranking<>(10_000, table -> table.statements);

  public void add(LoggedStatement statement) {
    Set<String> read = new HashSet<>();
    Set<String> unanalyzed = new HashSet<>();
    for (PlanRecord.Join join : statement.plan().joins) {
      for (PlanRecord.Input input : join.inputs) {
        // Figures that no file has confirmed do not clear a table.
        read.addAll(
            input.stats.equals(PlanRecord.Input.UNCHECKED) ? Collections.emptyList() : input.reads);
        unanalyzed.addAll(input.unanalyzed);
      }
    }
    read.addAll(unanalyzed);
    for (String whole : read) {
      String name = Names.clip(whole);
      tables.tally(name, () -> new Table(name)).saw(statement.time(), unanalyzed.contains(whole));
    }
  }

  /** The most read first. */
  public List<Table> ranked() {
    return tables.ranked().stream().filter(table -> table.unanalyzed).collect(toList());
  }

  public boolean forgot() {
    return tables.forgot();
  }

  /** A table and the statements that read it without good statistics. */
  public static final class Table {
    public final String name;
    public long statements;

    /** Absent for a name that is not safe to paste. */
    public @Nullable String analyze;

    private transient Instant lastRead = LoggedStatement.NO_TIME;
    private transient boolean unanalyzed;

    Table(String name) {
      this.name = name;
    }

    private void saw(Instant time, boolean withoutStatistics) {
      if (withoutStatistics && statements++ == 0) {
        analyze = Names.analyzeSql(name).orElse(null);
      }
      if (!time.isBefore(lastRead)) {
        lastRead = time;
        unanalyzed = withoutStatistics;
      }
    }
  }
}
