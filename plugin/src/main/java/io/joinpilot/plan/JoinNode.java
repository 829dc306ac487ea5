package io.joinpilot.plan;

import io.joinpilot.join.ConditionKind;
import io.joinpilot.join.JoinType;
import java.util.List;
import java.util.Map;

/** A join of two or more inputs on the same keys, whatever its strategy. */
public final class JoinNode extends PlanNode {
  public final List<Input> inputs;

  /** How each input after the first is joined to those before it. */
  public final List<JoinType> types;

  /** From its own conditions and, for an inner join, those of a filter right after it. */
  public final PairCondition pairs;

  /** What one input brings to a join. */
  public static final class Input {
    public final PlanNode source;
    public final List<Expr> keys;

    /** What it adds to the join's rows, by the name that the column has there. */
    public final Map<String, Expr> outputs;

    /** What a hash table of it would hold beside the keys. */
    public final List<Expr> values;

    public Input(PlanNode source, List<Expr> keys, List<Expr> values, Map<String, Expr> outputs) {
      this.source = source;
      this.keys = frozen(keys);
      this.values = frozen(values);
      this.outputs = frozen(outputs);
    }

    /** Equal for two inputs that one shuffle could serve. */
    public long work() {
      Signature rows = source.signature;
      for (Expr key : keys) {
        rows = rows.and(Signature.of(key.name));
      }
      return rows.work();
    }
  }

  /**
   * {@code onOutput} are the conditions that are written over its output columns. {@code twins}
   * counts the joins of the statement that came before and look the same.
   */
  public JoinNode(
      List<Input> inputs,
      List<JoinType> types,
      List<Expr> conditions,
      List<Expr> onOutput,
      int twins) {
    super(
        signature(inputs, types, conditions).withAlias(String.valueOf(twins)),
        inputs.stream().map(input -> input.source).toArray(PlanNode[]::new));
    this.inputs = frozen(inputs);
    this.types = frozen(types);
    this.pairs = PairConditions.of(inputs, onOutput);
  }

  private static Signature signature(
      List<Input> inputs, List<JoinType> types, List<Expr> conditions) {
    Signature signature = Signature.of(types + " on " + inputs.get(0).keys.size());
    for (Input input : inputs) {
      signature = signature.and(input.source.signature);
    }
    for (Expr condition : conditions) {
      signature = signature.and(condition.signature);
    }
    return signature;
  }

  /** Whether a row of the result may have NULLs in place of this input's columns. */
  public boolean fillsWithNulls(int input) {
    return types.contains(JoinType.FULL)
        || (input > 0 && types.get(input - 1) == JoinType.LEFT)
        || types.subList(input, types.size()).contains(JoinType.RIGHT);
  }

  /** Whether rows of this input that match nothing may be in the result. */
  public boolean preserves(int input) {
    List<JoinType> later = types.subList(input, types.size());
    return types.contains(JoinType.FULL)
        || (input > 0 && types.get(input - 1) == JoinType.RIGHT)
        || later.contains(JoinType.LEFT)
        || later.contains(JoinType.ANTI);
  }

  @Override
  public <T> T accept(Visitor<T> visitor) {
    return visitor.join(this);
  }

  @Override
  public boolean hasAtMostOneRow() {
    return !types.contains(JoinType.FULL) && super.hasAtMostOneRow();
  }

  public boolean hasKeys() {
    return !inputs.get(0).keys.isEmpty();
  }

  public ConditionKind condition() {
    return hasKeys() && pairs.branches.isEmpty() ? ConditionKind.EQUALITY : pairs.kind;
  }
}
