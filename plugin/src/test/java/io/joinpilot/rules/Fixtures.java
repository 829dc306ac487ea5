package io.joinpilot.rules;

import io.joinpilot.join.Engine;
import io.joinpilot.join.InputFacts;
import io.joinpilot.join.JoinFacts;
import io.joinpilot.join.JoinType;
import io.joinpilot.join.StatementFacts;
import io.joinpilot.join.StatsState;
import io.joinpilot.join.TableFacts;
import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;

/** Made-up facts and short ways to write rule files. */
final class Fixtures {
  static final Statement ANN = new Statement(Engine.TEZ, "Ann", "root.etl", "0123456789012345");

  private Fixtures() {}

  static RuleSet parse(String text) throws RuleFileException {
    return parse(text.getBytes(StandardCharsets.UTF_8));
  }

  static RuleSet parse(byte[] bytes) throws RuleFileException {
    return RuleParser.parse("r.yaml", new ByteArrayInputStream(bytes));
  }

  /** Rules r0, r1 and so on from line 3, each given as "action conditions". */
  static String file(String... rules) {
    StringBuilder text = new StringBuilder("version: 1\nrules:\n");
    for (int i = 0; i < rules.length; i++) {
      String[] parts = (rules[i] + " ").split(" ", 2);
      text.append("- {name: r%d, then: %s, when: {%s}}\n".formatted(i, parts[0], parts[1]));
    }
    return text.toString();
  }

  static Join inner(Input... inputs) {
    return new Join(JoinType.INNER, List.of(inputs));
  }

  static Input input(String... tables) {
    return new Input(
        Arrays.stream(tables).map(name -> new Table(name, "orc", Map.of())).toArray(Table[]::new));
  }

  static List<String> labels(List<RuleMatch> matches) {
    return matches.stream().map(match -> match.rule().name() + "@" + match.input()).toList();
  }

  record Table(String name, String format, Map<String, String> properties) implements TableFacts {}

  record Join(JoinType type, List<Input> inputs) implements JoinFacts {}

  record Statement(Engine engine, String user, String queue, String fingerprint)
      implements StatementFacts {
    @Override
    public List<String> groups() {
      return List.of("staff", "analysts");
    }
  }

  /** Its figures are unknown until they are set, and it counts how often they are asked for. */
  static final class Input implements InputFacts {
    private final List<Table> tables;
    private OptionalLong rows = OptionalLong.empty();
    private OptionalDouble keyNulls = OptionalDouble.empty();
    int figuresAsked;

    Input(Table... tables) {
      this.tables = List.of(tables);
    }

    /** A row takes 10 bytes on disk and 100 in memory. */
    Input withRows(long count) {
      rows = OptionalLong.of(count);
      return this;
    }

    Input withKeyNulls(double share) {
      keyNulls = OptionalDouble.of(share);
      return this;
    }

    @Override
    public String alias() {
      return "t";
    }

    @Override
    public Optional<String> table() {
      return tables.size() == 1 ? Optional.of(tables.get(0).name()) : Optional.empty();
    }

    @Override
    public List<Table> reads() {
      return tables;
    }

    @Override
    public OptionalLong rows() {
      return perRow(1);
    }

    @Override
    public OptionalLong size() {
      return perRow(10);
    }

    @Override
    public OptionalLong memory() {
      return perRow(100);
    }

    @Override
    public StatsState stats() {
      return rows().isPresent() ? StatsState.FRESH : StatsState.MISSING;
    }

    @Override
    public OptionalDouble keyNulls() {
      figuresAsked++;
      return keyNulls;
    }

    private OptionalLong perRow(long factor) {
      figuresAsked++;
      return rows.isPresent() ? OptionalLong.of(rows.getAsLong() * factor) : rows;
    }
  }
}
