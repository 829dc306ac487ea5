package io.joinpilot.plan;

import static java.util.stream.Collectors.toList;

import io.joinpilot.join.ConditionKind;
import io.joinpilot.plan.PairCondition.Comparison.Order;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Finds the range, or the OR of equalities and ranges, among the conditions of a join of two
 * inputs.
 */
final class PairConditions {
  private static final int MOST_BRANCHES = 32;

  /** Of one list of conditions. The best two are sought among all pairs. */
  private static final int MOST_COMPARISONS = 64;

  private static final int FIRST = 1;
  private static final int SECOND = 2;

  private final Set<String> ofFirstInput;

  private PairConditions(Set<String> ofFirstInput) {
    this.ofFirstInput = ofFirstInput;
  }

  static PairCondition of(List<JoinNode.Input> inputs, List<Expr> conditions) {
    PairConditions reader = new PairConditions(inputs.get(0).outputs.keySet());
    List<Expr> all =
        conditions.stream().flatMap(each -> each.conjuncts().stream()).collect(toList());
    if (inputs.size() > 2) {
      return all.isEmpty() ? PairCondition.NONE : PairCondition.OTHER;
    }
    all.removeIf(each -> reader.inputsOf(each) != (FIRST | SECOND));
    Optional<PairCondition.Branch> range = range(reader.comparisons(all));
    if (range.isPresent()) {
      return new PairCondition(ConditionKind.RANGE, Collections.singletonList(range.get()));
    }
    return all.stream()
        .map(reader::branches)
        .filter(branches -> branches.size() > 1)
        .findFirst()
        .map(branches -> new PairCondition(ConditionKind.OR, branches))
        .orElse(all.isEmpty() ? PairCondition.NONE : PairCondition.OTHER);
  }

  /** None unless each alternative ties the two rows together. */
  private List<PairCondition.Branch> branches(Expr condition) {
    List<PairCondition.Branch> branches = new ArrayList<>();
    for (Expr alternative :
        condition.operandsOf("or").stream()
            .flatMap(PairConditions::asEqualities)
            .collect(toList())) {
      List<PairCondition.Comparison> found = comparisons(alternative.conjuncts());
      List<PairCondition.Comparison> equalities = ofOrder(found, Order.EQUAL);
      Optional<PairCondition.Branch> branch =
          equalities.isEmpty()
              ? range(found)
              : Optional.of(new PairCondition.Branch(false, equalities));
      if (!branch.isPresent() || branches.size() == MOST_BRANCHES) {
        return new ArrayList<>();
      }
      branches.add(branch.get());
    }
    return branches;
  }

  private static Stream<Expr> asEqualities(Expr condition) {
    return condition.isCallOf("in")
        ? condition.arguments.stream()
            .skip(1)
            .map(
                each ->
                    Expr.call("equal", "boolean", Arrays.asList(condition.arguments.get(0), each)))
        : Stream.of(condition);
  }

  /**
   * Two bounds on one value, or at least of one type, are likelier to belong together than any two.
   */
  private static Optional<PairCondition.Branch> range(List<PairCondition.Comparison> found) {
    return ofOrder(found, Order.AT_MOST).stream()
        .flatMap(
            atMost ->
                ofOrder(found, Order.AT_LEAST).stream()
                    .map(atLeast -> Arrays.asList(atMost, atLeast)))
        .max(Comparator.comparingInt(pair -> kinship(pair.get(0).operands, pair.get(1).operands)))
        .map(pair -> new PairCondition.Branch(true, pair));
  }

  private static int kinship(List<Expr> one, List<Expr> other) {
    boolean sameValue = one.get(0).isSame(other.get(0)) || one.get(1).isSame(other.get(1));
    return sameValue ? 2 : one.get(0).type.equals(other.get(0).type) ? 1 : 0;
  }

  private static List<PairCondition.Comparison> ofOrder(
      List<PairCondition.Comparison> found, Order order) {
    return found.stream()
        .filter(each -> each.order == order)
        .limit(MOST_COMPARISONS)
        .collect(toList());
  }

  private List<PairCondition.Comparison> comparisons(List<Expr> conditions) {
    List<PairCondition.Comparison> found = new ArrayList<>();
    for (Expr condition : conditions) {
      // As in (b.until IS NULL OR a.day <= b.until).
      List<Expr> parts = condition.operandsOf("or");
      List<List<Expr>> waivers = Arrays.asList(reading(parts, FIRST), reading(parts, SECOND));
      List<Expr> ofBoth = reading(parts, FIRST | SECOND);
      if (ofBoth.size() == 1 && reading(parts, 0).isEmpty()) {
        read(ofBoth.get(0), waivers, found);
      }
    }
    return found;
  }

  private List<Expr> reading(List<Expr> conditions, int inputs) {
    return conditions.stream().filter(each -> inputsOf(each) == inputs).collect(toList());
  }

  private void read(Expr call, List<List<Expr>> waivers, List<PairCondition.Comparison> found) {
    List<Expr> of = call.arguments;
    if (call.name.matches("(equalor)?lessthan")) {
      atMost(of.get(0), of.get(1), waivers, found);
    } else if (call.name.matches("(equalor)?greaterthan")) {
      atMost(of.get(1), of.get(0), waivers, found);
    } else if (call.name.equals("between") && "false".equals(of.get(0).value)) {
      atMost(of.get(2), of.get(1), waivers, found);
      atMost(of.get(1), of.get(3), waivers, found);
    } else if (call.name.matches("equal(ns)?") && waivers.stream().allMatch(List::isEmpty)) {
      byInput(of.get(0), of.get(1))
          .ifPresent(
              operands ->
                  found.add(
                      new PairCondition.Comparison(
                          operands, Order.EQUAL, call.name.endsWith("ns"), waivers)));
    }
  }

  private void atMost(
      Expr lesser, Expr greater, List<List<Expr>> waivers, List<PairCondition.Comparison> found) {
    Order order = inputsOf(lesser) == FIRST ? Order.AT_MOST : Order.AT_LEAST;
    byInput(lesser, greater)
        .ifPresent(
            operands -> found.add(new PairCondition.Comparison(operands, order, false, waivers)));
  }

  /** Empty unless each is of one input, and not of the same. */
  private Optional<List<Expr>> byInput(Expr one, Expr other) {
    List<Expr> operands =
        inputsOf(one) == SECOND ? Arrays.asList(other, one) : Arrays.asList(one, other);
    return Optional.of(operands)
        .filter(both -> inputsOf(both.get(0)) == FIRST && inputsOf(both.get(1)) == SECOND);
  }

  private int inputsOf(Expr expression) {
    if (expression.kind == Expr.Kind.COLUMN) {
      return ofFirstInput.contains(expression.name) ? FIRST : SECOND;
    }
    return expression.arguments.stream().mapToInt(this::inputsOf).reduce(0, (a, b) -> a | b);
  }
}
