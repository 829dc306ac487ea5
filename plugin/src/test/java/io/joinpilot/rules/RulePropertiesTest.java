package io.joinpilot.rules;

import static io.joinpilot.rules.Fixtures.ANN;
import static io.joinpilot.rules.Fixtures.file;
import static io.joinpilot.rules.Fixtures.inner;
import static io.joinpilot.rules.Fixtures.input;
import static io.joinpilot.rules.Fixtures.labels;
import static io.joinpilot.rules.Fixtures.parse;
import static org.assertj.core.api.Assertions.assertThat;

import io.joinpilot.join.JoinFacts;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class RulePropertiesTest {
  @Property(seed = "1", tries = 500)
  void globsAgreeWithRegularExpressions(@ForAll long seed) {
    Random random = new Random(seed);
    List<String> globs = Stream.generate(() -> glob(random)).limit(1 + random.nextInt(30)).toList();
    String regex =
        globs.stream()
            .map(glob -> glob.contains(".") ? glob : "*." + glob)
            .map(glob -> glob.replace(".", "\\.").replace("*", "[^.]*").replace("?", "[^.]"))
            .collect(Collectors.joining("|"));
    Globs parsed = Globs.ofTables(String.join(",", globs));
    for (int i = 0; i < 20; i++) {
      String table = table(random);
      assertThat(parsed.matches(table))
          .as("%s in %s", table, globs)
          .isEqualTo(table.matches(regex));
    }
  }

  @Property(seed = "2", tries = 2000)
  void whatGlobsClaimOfEachOtherIsTrueOfNames(@ForAll long seed) {
    Random random = new Random(seed);
    Glob a = Glob.ofTable(glob(random));
    Glob b = Glob.ofTable(glob(random));
    List<String> ofB = Stream.generate(() -> table(random)).limit(100).filter(b::matches).toList();
    assertThat(ofB)
        .as("%s and %s", a, b)
        .noneMatch(name -> a.matches(name) ? a.excludes(b) : a.covers(b));
  }

  @Property(seed = "3", tries = 100)
  void theIndexLosesNoMatchAndNoCoveringRule(@ForAll long seed) throws Exception {
    Random random = new Random(seed);
    RuleSet set = parse(rules(random));
    JoinFacts join = join(random);
    Subject subject = new Subject(ANN, join);
    List<RuleMatch> expected = new ArrayList<>();
    for (Rule rule : set.rules()) {
      IntStream.range(0, join.inputs().size())
          .filter(input -> rule.when().holds(subject, input))
          .forEach(input -> expected.add(new RuleMatch(rule, input)));
      BitSet offered = set.index().mayCover(rule.when());
      assertThat(IntStream.range(0, set.rules().size()).filter(i -> !offered.get(i)))
          .noneMatch(i -> set.rules().get(i).when().covers(rule.when()));
    }
    assertThat(labels(set.match(ANN, join))).isEqualTo(labels(expected));
  }

  @Property(seed = "4", tries = 100)
  void aCoveringRuleMatchesWheneverTheCoveredOneDoes(@ForAll long seed) throws Exception {
    Random random = new Random(seed);
    RuleSet set = parse(rules(random));
    Subject subject = new Subject(ANN, join(random));
    Map<Boolean, List<When>> byHolding =
        set.rules().stream()
            .map(Rule::when)
            .collect(Collectors.partitioningBy(when -> when.holds(subject, 0)));
    assertThat(byHolding.get(false))
        .noneMatch(wide -> byHolding.get(true).stream().anyMatch(wide::covers));
  }

  @Property(seed = "5", tries = 1500)
  void aDamagedFileLoadsOrGetsOneLine(@ForAll long seed) {
    Random random = new Random(seed);
    StringBuilder text = new StringBuilder(file(rule(random), rule(random)));
    for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
      int at = random.nextInt(text.length());
      text.replace(at, at + random.nextInt(3), word(random, "{}[]:,-'\"\\&*!>|%#?<UxZ \t\r\n"));
    }
    try {
      assertThat(parse(text.toString()).rules()).allMatch(rule -> !rule.name().isEmpty());
    } catch (RuleFileException e) {
      assertThat(e.getMessage()).matches("r\\.yaml:\\d+: .+");
    }
  }

  private static String rules(Random random) {
    return file(Stream.generate(() -> rule(random)).limit(40).toArray(String[]::new));
  }

  private static String rule(Random random) {
    return "keep "
        + side(random)
        + (random.nextInt(4) == 0 ? "user: '" + word(random, "an*?") + "', " : "")
        + (random.nextInt(3) == 0 ? "other: {" + side(random) + "}" : "");
  }

  private static String side(Random random) {
    String comparison = List.of("<", "<=", ">", ">=", "1 ..").get(random.nextInt(5));
    return Stream.of(
            "table: ['%s', '%s'], ".formatted(glob(random), glob(random)),
            "reads: '%s', ".formatted(glob(random)),
            "rows: '%s %d', ".formatted(comparison, random.nextInt(4)))
        .filter(condition -> random.nextBoolean())
        .collect(Collectors.joining());
  }

  private static JoinFacts join(Random random) {
    return inner(
        input(table(random)).withRows(random.nextInt(4)),
        input(table(random), table(random)),
        input(table(random)));
  }

  private static String table(Random random) {
    return word(random, "ab") + "." + word(random, "ab");
  }

  private static String glob(Random random) {
    return (random.nextBoolean() ? word(random, "ab*?") + "." : "") + word(random, "ab*?");
  }

  private static String word(Random random, String letters) {
    return random
        .ints(1 + random.nextInt(3), 0, letters.length())
        .mapToObj(i -> letters.substring(i, i + 1))
        .collect(Collectors.joining());
  }
}
