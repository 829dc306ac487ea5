package io.joinpilot.it.proof;

import static java.util.stream.Collectors.joining;

import io.joinpilot.hive.compat.Functions;
import io.joinpilot.hive.expr.Adaptor;
import io.joinpilot.hive.expr.AsVectorized;
import io.joinpilot.hive.expr.NanOrder;
import io.joinpilot.hive.expr.ProvenCalls;
import io.joinpilot.hive.expr.RowByRow;
import io.joinpilot.hive.expr.Signatures;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.exec.FunctionRegistry;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.plan.ExprNodeColumnDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeGenericFuncDesc;
import org.apache.hadoop.hive.ql.session.SessionState;

/**
 * Holds {@link ProvenCalls}, and the forms that keep an expression's code, against the Hive on the
 * class path. Its arguments are a seed, the calls to draw of each function, and a pattern of their
 * names. It prints each signature that breaks a claim, and a count of the trials of each claim.
 */
public final class ExpressionProof {
  /** Most lists of arguments are not on any list, and most functions refuse most. */
  private static final int DRAWS_PER_LISTED_CALL = 150;

  private static final int DRAWS_PER_OTHER_CALL = 20;

  private final Random random;
  private final Calls calls;
  private final HiveConf conf = new HiveConf();
  private final Map<String, Integer> trials = new TreeMap<>();
  private final Map<String, String> broken = new TreeMap<>();

  /** Calls that are equal both ways under any settings, to be nested in others. */
  private final Map<String, List<ExprNodeDesc>> equalByType = new HashMap<>();

  private ExpressionProof(long seed) {
    random = new Random(seed);
    calls = new Calls(random);
    SessionState.setCurrentSessionState(new SessionState(conf));
  }

  public static void main(String[] arguments) throws HiveException {
    ExpressionProof proof = new ExpressionProof(Long.parseLong(arguments[0]));
    int count = Integer.parseInt(arguments[1]);
    List<String> functions = Calls.functions();
    functions.removeIf(name -> !name.matches(arguments[2]));
    for (String function : functions) {
      proof.tryListed(function, count, false);
      proof.tryAny(function, count / 8);
    }
    for (String function : functions) {
      proof.tryListed(function, count / 2, true);
    }
    proof.broken.forEach(
        (claim, example) -> System.out.println("BROKEN " + claim + ": " + example));
    proof.trials.forEach((claim, tried) -> System.out.println("TRIED " + claim + ": " + tried));
    if (proof.seesOverflow()) {
      System.out.println("SEEN int overflow");
    }
    System.exit(0);
  }

  /** Shows that a comparison can fail. */
  private boolean seesOverflow() throws HiveException {
    conf.setBoolean(ProvenCalls.CHECKED_ARITHMETIC, false);
    ExprNodeDesc column = new ExprNodeColumnDesc(AwkwardValues.type("int"), "c", "", false);
    ExprNodeGenericFuncDesc sum =
        calls.of("+", Arrays.asList(column, column)).orElseThrow(IllegalStateException::new);
    return new Comparison(new Call(sum, random), sum, random)
        .vectorized(sum, false, conf)
        .isPresent();
  }

  private void tryListed(String function, int count, boolean nested) throws HiveException {
    String name = Functions.name(FunctionRegistry.getFunctionInfo(function).getGenericUDF());
    Map<String, Integer> drawn = new HashMap<>();
    conf.setBoolean(ProvenCalls.CHECKED_ARITHMETIC, true);
    ProvenCalls widest = new ProvenCalls(conf);
    for (int draw = 0; draw < count * DRAWS_PER_LISTED_CALL && ProvenCalls.names(name); draw++) {
      List<ExprNodeDesc> arguments =
          name.equals("in") && draw % 100 == 0
              ? calls.argumentsOfInOverStructs()
              : calls.arguments();
      arguments.replaceAll(argument -> nested ? nest(argument) : argument);
      String signature = Signatures.of(name, arguments);
      boolean listed =
          widest.isEqualBothWays(signature, true)
              || NanOrder.canSpellOut(signature)
              || ProvenCalls.isSameInAnyBatch(signature);
      // The rare signatures get their turn, however common the others are.
      String types =
          signature + arguments.stream().map(ExprNodeDesc::getTypeString).collect(joining());
      if (listed && drawn.merge(types, 1, Integer::sum) <= Math.max(1, count / drawn.size())) {
        arguments.replaceAll(ExprNodeDesc::clone);
        Optional<ExprNodeGenericFuncDesc> call = calls.of(function, arguments);
        if (call.isPresent()) {
          tryClaims(new Call(call.get(), random), nested);
        }
      }
    }
  }

  private ExprNodeDesc nest(ExprNodeDesc argument) {
    List<ExprNodeDesc> inner = equalByType.get(kind(argument));
    return inner != null && argument instanceof ExprNodeColumnDesc && random.nextInt(4) > 0
        ? calls.pick(inner)
        : argument;
  }

  private void tryClaims(Call call, boolean nested) throws HiveException {
    ExprNodeGenericFuncDesc expression = call.expression;
    String signature = Signatures.of(expression);
    conf.setBoolean(ProvenCalls.CHECKED_ARITHMETIC, false);
    if (!nested && new ProvenCalls(conf).isEqualBothWays(signature, false)) {
      equalByType.computeIfAbsent(kind(expression), key -> new ArrayList<>()).add(expression);
    }
    conf.setBoolean(ProvenCalls.CHECKED_ARITHMETIC, random.nextBoolean());
    Comparison rows = new Comparison(call, expression, random);
    for (boolean filters : uses(expression)) {
      if (new ProvenCalls(conf).isEqualBothWays(signature, filters)) {
        note("equal", signature, rows.failure());
        note("equal", signature, rows.vectorized(expression, filters, conf));
      } else if (ProvenCalls.isSameInAnyBatch(signature)) {
        tryAlone(call, signature, filters);
      }
      if (NanOrder.canSpellOut(signature)) {
        note("NaN order", signature, rows.rowByRow(NanOrder.spelledOut(expression)));
        note(
            "NaN order",
            signature,
            rows.vectorized(NanOrder.spelledOut(expression), filters, conf));
      }
    }
  }

  private void tryAlone(Call call, String signature, boolean filters) throws HiveException {
    boolean narrow = call.expression.getTypeString().matches("\\w*int|float");
    ExprNodeDesc alone;
    try {
      alone =
          AsVectorized.of(
              call.expression,
              filters
                  ? AsVectorized.Use.FILTER
                  : narrow ? AsVectorized.Use.UNCUT_VALUE : AsVectorized.Use.VALUE,
              conf);
    } catch (HiveException notVectorized) {
      return;
    }
    Comparison rows = new Comparison(call, alone, random);
    note("any batch", signature, rows.failureUnlike(call.expression, filters, conf));
    note("any batch", signature, rows.vectorized(call.expression, filters, conf));
  }

  /** Any call keeps its row-by-row results in a macro, or where it has no vectorized form. */
  private void tryAny(String function, int count) throws HiveException {
    int found = 0;
    for (int draw = 0; draw < count * DRAWS_PER_OTHER_CALL && found < count; draw++) {
      Optional<ExprNodeGenericFuncDesc> drawn = calls.of(function, calls.arguments());
      Optional<Call> call =
          drawn
              .filter(each -> RowByRow.canKeep(each) || Adaptor.runs(each, conf))
              .map(each -> new Call(each, random));
      if (call.isPresent() && !Results.dependOnEarlierRows(call.get())) {
        found++;
        ExprNodeGenericFuncDesc expression = call.get().expression;
        String signature = Signatures.of(expression);
        Comparison rows = new Comparison(call.get(), expression, random);
        for (boolean filters : uses(expression)) {
          if (RowByRow.canKeep(expression)) {
            note("macro", signature, rows.rowByRow(RowByRow.of(expression)));
            note("macro", signature, rows.vectorized(RowByRow.of(expression), filters, conf));
          }
          if (Adaptor.runs(expression, conf)) {
            note("one implementation", signature, rows.vectorized(expression, filters, conf));
          }
        }
      }
    }
  }

  private static boolean[] uses(ExprNodeDesc call) {
    return kind(call).equals("boolean") ? new boolean[] {false, true} : new boolean[] {false};
  }

  private static String kind(ExprNodeDesc value) {
    return value.getTypeString().replaceAll("\\(.*", "")
        + (Vectorized.isShortDecimal(value.getTypeInfo()) ? " in a long" : "");
  }

  private void note(String claim, String signature, Optional<String> difference) {
    trials.merge(claim, 1, Integer::sum);
    difference.ifPresent(example -> broken.putIfAbsent(claim + ", " + signature, example));
  }
}
