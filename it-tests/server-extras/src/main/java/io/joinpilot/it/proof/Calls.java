package io.joinpilot.it.proof;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.hadoop.hive.ql.exec.FunctionInfo;
import org.apache.hadoop.hive.ql.exec.FunctionRegistry;
import org.apache.hadoop.hive.ql.parse.SemanticException;
import org.apache.hadoop.hive.ql.plan.ExprNodeColumnDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeConstantDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeGenericFuncDesc;
import org.apache.hadoop.hive.ql.udf.SettableUDF;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;

/** Draws calls of the functions in Hive's registry. */
final class Calls {
  /** Their arguments name classes or files. */
  private static final String NOT_DRAWN = "reflect2?|java_method|in_file";

  /** A large number would have them make gigabytes of text. */
  private static final String SIZED = "space|repeat|[lr]pad|format_number|b?round|trunc";

  /** Each letter is a type, and {@code ?} is boolean. */
  private static final List<String> SHAPES =
      Arrays.asList(
          "a", "ab", "ab", "ab", "aab", "aba", "abb", "?ab", "?abb", "abbb", "?a?a", "?a?aa");

  private final Random random;
  private int columns;

  Calls(Random random) {
    this.random = random;
  }

  /** One name for each deterministic function. */
  static List<String> functions() throws SemanticException {
    TreeMap<String, String> byClass = new TreeMap<>();
    for (String name : new TreeSet<>(FunctionRegistry.getFunctionNames())) {
      FunctionInfo function = FunctionRegistry.getFunctionInfo(name);
      if (function.isGenericUDF()
          && !name.matches(NOT_DRAWN)
          && FunctionRegistry.isDeterministic(function.getGenericUDF())) {
        byClass.put(function.getFunctionClass().getName(), name);
      }
    }
    return new ArrayList<>(byClass.values());
  }

  /** At least one is a column, as Hive works out a call of literals while it compiles. */
  List<ExprNodeDesc> arguments() {
    List<TypeInfo> types = AwkwardValues.types();
    TypeInfo first = pick(types);
    TypeInfo second = random.nextInt(3) == 0 ? first : pick(types);
    String shape = pick(SHAPES);
    int literals = random.nextInt((1 << shape.length()) - 1);
    List<ExprNodeDesc> arguments = new ArrayList<>();
    for (int position = 0; position < shape.length(); position++) {
      char letter = shape.charAt(position);
      TypeInfo type =
          letter == '?' ? AwkwardValues.type("boolean") : letter == 'a' ? first : second;
      arguments.add(
          (literals >> position & 1) == 0
              ? new ExprNodeColumnDesc(type, "c" + columns++, "", false)
              : literal(type));
    }
    return arguments;
  }

  /** Of {@code (a, b) IN ((1, 'x'), (2, 'y'))}. */
  List<ExprNodeDesc> argumentsOfInOverStructs() {
    List<TypeInfo> types = new ArrayList<>();
    List<ExprNodeDesc> fields = new ArrayList<>();
    while (types.size() < 2) {
      TypeInfo type = AwkwardValues.type(pick(Arrays.asList("int", "bigint", "string")));
      types.add(type);
      fields.add(new ExprNodeColumnDesc(type, "c" + columns++, "", false));
    }
    ExprNodeDesc struct = of("struct", fields).orElseThrow(IllegalStateException::new);
    List<ExprNodeDesc> arguments = new ArrayList<>(Collections.singletonList(struct));
    while (arguments.size() < 4) {
      List<Object> values = new ArrayList<>();
      types.forEach(type -> values.add(((ExprNodeConstantDesc) literal(type)).getValue()));
      arguments.add(new ExprNodeConstantDesc(struct.getTypeInfo(), values));
    }
    return arguments;
  }

  <T> T pick(List<T> options) {
    return options.get(random.nextInt(options.size()));
  }

  /** Empty if the function does not take these arguments. */
  Optional<ExprNodeGenericFuncDesc> of(String name, List<ExprNodeDesc> arguments) {
    // On Java 17, Hive 3.1 runs out of memory over most patterns.
    if (name.equals("format_number")
        && arguments.get(arguments.size() - 1).getTypeString().equals("string")) {
      return Optional.empty();
    }
    if (name.matches(SIZED)
        && arguments.stream().skip(name.equals("space") ? 0 : 1).anyMatch(Calls::mayBeLarge)) {
      return Optional.empty();
    }
    try {
      GenericUDF function = FunctionRegistry.getFunctionInfo(name).getGenericUDF();
      if (function instanceof SettableUDF) {
        List<TypeInfo> targets = AwkwardValues.types();
        targets.removeIf(type -> !type.getTypeName().startsWith(name));
        ((SettableUDF) function).setTypeInfo(pick(targets));
      }
      return Optional.of(ExprNodeGenericFuncDesc.newInstance(function, name, arguments));
    } catch (SemanticException | RuntimeException | Error refused) {
      return Optional.empty();
    }
  }

  private ExprNodeDesc literal(TypeInfo type) {
    List<Object> values = AwkwardValues.of(type);
    int choice = random.nextInt(values.size() + 1);
    PrimitiveObjectInspector inspector = (PrimitiveObjectInspector) AwkwardValues.inspector(type);
    return new ExprNodeConstantDesc(
        type,
        choice == values.size() ? null : inspector.getPrimitiveJavaObject(values.get(choice)));
  }

  private static boolean mayBeLarge(ExprNodeDesc size) {
    return size.getTypeString().matches("(small|big)?int")
        && !(size instanceof ExprNodeConstantDesc && size.getExprString().matches("-?\\d\\d?\\D?"));
  }
}
