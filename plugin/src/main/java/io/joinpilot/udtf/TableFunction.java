package io.joinpilot.udtf;

import io.joinpilot.lifecycle.Compilation;
import io.joinpilot.lifecycle.Compilations;
import java.io.File;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.hive.ql.exec.Description;
import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.apache.hadoop.hive.ql.session.SessionState.ResourceType;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDTF;
import org.apache.hadoop.hive.serde2.objectinspector.ConstantObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;
import org.apache.hadoop.util.ClassUtil;
import org.jspecify.annotations.Nullable;

/**
 * A table function whose rows are worked out while the statement compiles, and travel in its plan:
 * a cluster task has no compiler, metastore or authorizer.
 */
abstract class TableFunction extends GenericUDTF {
  private @Nullable List<Object[]> rows;

  /** Each as its name and Hive type, such as {@code "join_id int"}. */
  abstract String[] columns();

  /** How many constant strings it takes. */
  int arity() {
    return 0;
  }

  abstract List<Object[]> compute(Compilation compilation, List<String> arguments)
      throws HiveException;

  /** Whether its rows are worth computing again, should time run out while compiling. */
  boolean waitsForFiles() {
    return false;
  }

  /** The other overload calls this one, and Hive 4.2's optimizer calls no other. */
  @Override
  @SuppressWarnings("deprecation")
  public StructObjectInspector initialize(ObjectInspector[] arguments) throws UDFArgumentException {
    if (rows == null) {
      rows = rowsFor(constants(arguments));
    }
    List<String> names = new ArrayList<>();
    List<ObjectInspector> types = new ArrayList<>();
    for (String column : columns()) {
      int space = column.indexOf(' ');
      names.add(column.substring(0, space));
      types.add(
          TypeInfoUtils.getStandardJavaObjectInspectorFromTypeInfo(
              TypeInfoFactory.getPrimitiveTypeInfo(column.substring(space + 1))));
    }
    return ObjectInspectorFactory.getStandardStructObjectInspector(names, types);
  }

  @Override
  public void process(Object[] arguments) throws HiveException {
    for (Object[] row : rows == null ? new ArrayList<Object[]>() : rows) {
      forward(row);
    }
  }

  @Override
  public void close() {}

  /** EXPLAIN prints this. */
  @Override
  public String toString() {
    return description().name();
  }

  /** Lets a row hold NULLs. */
  static Object[] row(@Nullable Object... values) {
    return values;
  }

  private List<Object[]> rowsFor(List<String> arguments) throws UDFArgumentException {
    Compilation compilation =
        Compilations.current()
            .orElseThrow(
                () -> misuse("it needs io.joinpilot.JoinPilotHook in hive.semantic.analyzer.hook"));
    // Hive initializes a function once for its optimizer, and again for the plan.
    List<Object> call = Arrays.asList(getClass(), arguments);
    List<Object[]> known = compilation.statement.functionRows.get(call);
    if (known != null) {
      return known;
    }
    try {
      List<Object[]> computed = new ArrayList<>(compute(compilation, arguments));
      if (waitsForFiles() && compilation.statement.timeLimit.ranOut()) {
        // Hive has not serialized the plan by then.
        compilation.statement.beforeRun(
            () -> {
              List<Object[]> whole = compute(compilation, arguments);
              computed.clear();
              computed.addAll(whole);
            });
      }
      compilation.statement.functionRows.put(call, computed);
      shipJar();
      return computed;
    } catch (HiveException | IllegalArgumentException e) {
      UDFArgumentException misuse = misuse(String.valueOf(e.getMessage()));
      misuse.addSuppressed(e);
      throw misuse;
    }
  }

  /** A jar on the server's class path alone does not reach the cluster's tasks. */
  private static void shipJar() {
    String jar = ClassUtil.findContainingJar(TableFunction.class);
    SessionState session = SessionState.get();
    Set<String> added = session.list_resource(ResourceType.JAR, null);
    String shipped = added + "," + session.getConf().getAuxJars();
    if (jar != null && !shipped.contains(new File(jar).getName())) {
      session.add_resource(ResourceType.JAR, jar);
    }
  }

  private List<String> constants(ObjectInspector[] arguments) throws UDFArgumentException {
    List<String> constants = new ArrayList<>();
    for (ObjectInspector type : arguments) {
      Object value =
          type instanceof ConstantObjectInspector
                  && type.getTypeName().matches("string|(var)?char.*")
              ? ((ConstantObjectInspector) type).getWritableConstantValue()
              : null;
      if (value != null) {
        constants.add(value.toString());
      }
    }
    if (constants.size() != arity() || arguments.length != arity()) {
      throw misuse(arity() == 0 ? "it takes no argument" : "it takes one constant string");
    }
    return constants;
  }

  private UDFArgumentException misuse(String problem) {
    return new UDFArgumentException(
        description().name() + ": " + problem + ". Call it as: " + description().extended());
  }

  private Description description() {
    return getClass().getAnnotation(Description.class);
  }
}
