package io.joinpilot.it.launch;

import static java.util.Collections.emptyList;
import static java.util.Collections.singletonList;
import static java.util.stream.Collectors.toList;

import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.StringReader;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.hadoop.hive.common.io.SessionStream;
import org.apache.hadoop.hive.common.type.HiveDecimal;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.ql.DriverFactory;
import org.apache.hadoop.hive.ql.IDriver;
import org.apache.hadoop.hive.ql.metadata.Hive;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.processors.CommandProcessor;
import org.apache.hadoop.hive.ql.processors.CommandProcessorException;
import org.apache.hadoop.hive.ql.processors.CommandProcessorFactory;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.apache.hadoop.hive.serde2.SerDeUtils;
import org.apache.hadoop.hive.serde2.thrift.ThriftFormatter;
import org.apache.hadoop.hive.serde2.typeinfo.DecimalTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;
import org.apache.hive.service.rpc.thrift.TProtocolVersion;
import org.jspecify.annotations.Nullable;

/** A Hive session, set up as HiveServer2 does it, that belongs to the thread which created it. */
final class DriverSession implements AutoCloseable {
  private final ByteArrayOutputStream output = new ByteArrayOutputStream();
  private final ByteArrayOutputStream console = new ByteArrayOutputStream();
  private final HiveConf conf;
  private final SessionState state;

  DriverSession(HiveConf serverConf, String user) throws IOException {
    conf = new HiveConf(serverConf);
    conf.set("hive.session.id", UUID.randomUUID().toString());
    // Rows then come as objects, so that NULL differs from the text "NULL".
    conf.set(SerDeUtils.LIST_SINK_OUTPUT_FORMATTER, ThriftFormatter.class.getName());
    conf.setInt(
        SerDeUtils.LIST_SINK_OUTPUT_PROTOCOL,
        TProtocolVersion.HIVE_CLI_SERVICE_PROTOCOL_V10.getValue());
    state = new SessionState(conf, user);
    state.setIsHiveServerQuery(true);
    state.out = new SessionStream(output, true, "UTF-8");
    state.info = new SessionStream(console, true, "UTF-8");
    state.err = state.info;
    SessionState.start(state);
    state.loadAuxJars();
    try {
      state.applyAuthorizationPolicy();
    } catch (HiveException e) {
      throw new IOException(e);
    }
  }

  /** The answer has "console", and either "error" or "columns", "types" and "rows". */
  Map<String, Object> run(String sql) throws IOException {
    output.reset();
    console.reset();
    Map<String, Object> answer = new HashMap<>();
    try {
      String[] words = sql.trim().split("\\s+", -1);
      CommandProcessor command = CommandProcessorFactory.getForHiveCommand(words, conf);
      if (command == null) {
        runStatement(sql, answer);
      } else {
        command.run(sql.trim().substring(words[0].length()).trim());
        List<List<String>> rows =
            lines(output).stream().map(Collections::singletonList).collect(toList());
        putResult(answer, singletonList(new FieldSchema("result", "string", "")), rows);
      }
    } catch (CommandProcessorException
        | SQLException
        | IOException
        | RuntimeException
        | LinkageError e) {
      e.printStackTrace(System.err);
      answer.put("error", e.toString());
    }
    answer.put("console", lines(console));
    return answer;
  }

  private void runStatement(String sql, Map<String, Object> answer)
      throws CommandProcessorException, IOException {
    IDriver driver = DriverFactory.newDriver(conf);
    try {
      // HiveServer2 has this line in a statement's log, and tests find its records by it.
      state.info.println("Compiling command(queryId=" + conf.get("hive.query.id") + ")");
      driver.compileAndRespond(sql);
      boolean hasRows = driver.hasResultSet();
      driver.run();
      List<FieldSchema> columns = hasRows ? driver.getSchema().getFieldSchemas() : emptyList();
      List<List<String>> rows = new ArrayList<>();
      List<Object> batch = new ArrayList<>();
      while (!columns.isEmpty() && driver.getResults(batch)) {
        batch.forEach(row -> rows.add(cells(row, columns)));
        batch.clear();
      }
      putResult(answer, columns, rows);
    } finally {
      driver.close();
      driver.destroy();
    }
  }

  private static void putResult(
      Map<String, Object> answer, List<FieldSchema> columns, List<List<String>> rows) {
    answer.put("columns", columns.stream().map(FieldSchema::getName).collect(toList()));
    // JDBC names a type without its parameters.
    answer.put(
        "types", columns.stream().map(c -> c.getType().replaceAll("[(<].*", "")).collect(toList()));
    answer.put("rows", rows);
  }

  private static List<String> cells(Object row, List<FieldSchema> columns) {
    if (row instanceof String) {
      return Arrays.asList(((String) row).split("\t", columns.size()));
    }
    List<String> cells = new ArrayList<>();
    for (Object value : (Object[]) row) {
      cells.add(text(value, columns.get(cells.size())));
    }
    return cells;
  }

  private static @Nullable String text(@Nullable Object value, FieldSchema column) {
    if (value instanceof HiveDecimal) {
      DecimalTypeInfo type =
          (DecimalTypeInfo) TypeInfoUtils.getTypeInfoFromTypeString(column.getType());
      return ((HiveDecimal) value).toFormatString(type.scale());
    }
    return value == null ? null : value.toString();
  }

  private static List<String> lines(ByteArrayOutputStream bytes) throws IOException {
    return new BufferedReader(new StringReader(bytes.toString("UTF-8"))).lines().collect(toList());
  }

  @Override
  public void close() throws IOException {
    state.close();
    Hive.closeCurrent();
  }
}
