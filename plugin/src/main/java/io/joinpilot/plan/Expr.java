package io.joinpilot.plan;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A column, a literal, or a call of a function. Immutable. */
public final class Expr {
  /** The name of any function that is not one of Hive's own. */
  public static final String USERS_FUNCTION = "?";

  /** The three forms. */
  public enum Kind {
    COLUMN,
    LITERAL,
    CALL
  }

  public final Kind kind;

  /** The column's name, or the function's in lower case, such as {@code equal} or {@code md5}. */
  public final String name;

  /** As Hive spells it, such as {@code decimal(6,2)}. */
  public final String type;

  /** A literal's text; null for NULL. */
  public final @Nullable String value;

  public final List<Expr> arguments;
  final Signature signature;

  private Expr(Kind kind, String name, String type, @Nullable String value, List<Expr> arguments) {
    this.kind = kind;
    this.name = name;
    this.type = type;
    this.value = value;
    this.arguments = Collections.unmodifiableList(new ArrayList<>(arguments));
    // Hive's names for intermediate columns change with the plan.
    Signature own = Signature.of(name.startsWith("_col") || name.contains(".") ? "" : name);
    for (Expr argument : arguments) {
      own =
          argument.kind == Kind.LITERAL
              ? own.withLiteral(argument.value)
              : own.and(argument.signature);
    }
    signature = own;
  }

  public static Expr column(String name, String type) {
    return new Expr(Kind.COLUMN, name, type, null, Collections.emptyList());
  }

  public static Expr literal(@Nullable String value, String type) {
    return new Expr(Kind.LITERAL, "", type, value, Collections.emptyList());
  }

  public static Expr call(String function, String type, List<Expr> arguments) {
    return new Expr(Kind.CALL, function, type, null, arguments);
  }

  public boolean isLiteral() {
    return kind == Kind.LITERAL;
  }

  public boolean isCallOf(String function) {
    return kind == Kind.CALL && name.equals(function);
  }

  /** The conditions that must all hold for this one to. */
  public List<Expr> conjuncts() {
    return operandsOf("and");
  }

  /** Of calls of this function within each other, or else this expression alone. */
  List<Expr> operandsOf(String function) {
    List<Expr> operands = new ArrayList<>();
    addOperands(function, operands);
    return operands;
  }

  private void addOperands(String function, List<Expr> operands) {
    if (isCallOf(function)) {
      arguments.forEach(argument -> argument.addOperands(function, operands));
    } else {
      operands.add(this);
    }
  }

  /** Whether both are sure to compute the same. */
  public boolean isSame(Expr other) {
    return equals(other)
        || (kind == other.kind
            && name.equals(other.name)
            && !name.equals(USERS_FUNCTION)
            && !name.equals("field")
            && type.equals(other.type)
            && Objects.equals(value, other.value)
            && arguments.size() == other.arguments.size()
            && IntStream.range(0, arguments.size())
                .allMatch(index -> arguments.get(index).isSame(other.arguments.get(index))));
  }
}
