package io.joinpilot.trial;

import static java.util.stream.Collectors.joining;

import io.joinpilot.join.Words;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One connection to a HiveServer2, which runs one statement at a time. */
public final class Server implements AutoCloseable {
  private static final int ROWS_PER_FETCH = 1_000;
  private static final int MOST_VARIABLES = 1_000;
  private static final int MOST_CHARS_OF_ERROR = 240;
  private static final Pattern VARIABLE = Pattern.compile("\\$\\{([^}$\\s]+)}");

  /** The error of a SET that asks for a variable which has no value. */
  private static final int UNDEFINED = 1;

  private final Connection connection;
  private final Duration timeout;
  private volatile @Nullable Statement running;
  private volatile boolean stopped;

  /** Reads a statement's result. */
  interface Reader<T> {
    T read(ResultSet rows) throws SQLException;
  }

  /** A timeout of zero is none. */
  public Server(Connection connection, Duration timeout) {
    this.connection = connection;
    this.timeout = timeout;
  }

  void execute(String sql) throws SQLException {
    try (Statement statement = begin()) {
      statement.execute(sql);
    }
  }

  <T> T query(String sql, Reader<T> reader) throws SQLException {
    try (Statement statement = begin()) {
      return reader.read(statement.executeQuery(sql));
    }
  }

  /** For a short result. Each row is by its columns' names, without their tables'. */
  List<Map<String, String>> rows(String sql) throws SQLException {
    return query(
        sql,
        result -> {
          List<Map<String, String>> rows = new ArrayList<>();
          while (result.next()) {
            Map<String, String> row = new LinkedHashMap<>();
            for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
              row.put(
                  result.getMetaData().getColumnLabel(column).replaceAll(".*\\.", ""),
                  Objects.toString(result.getString(column), ""));
            }
            rows.add(row);
          }
          return rows;
        });
  }

  String text(String sql) throws SQLException {
    return rows(sql).stream().flatMap(row -> row.values().stream()).collect(joining("\n"));
  }

  Optional<String> setting(String name) throws SQLException {
    String answer = text("SET " + name);
    return answer.startsWith(name + "=")
        ? Optional.of(answer.substring(name.length() + 1))
        : Optional.empty();
  }

  /** As the server would, so that what is judged harmless is what runs. */
  String withVariables(String sql) throws SQLException {
    String text = sql;
    Matcher variable = VARIABLE.matcher(text);
    for (int count = 0, from = 0; count < MOST_VARIABLES && variable.find(from); count++) {
      String name = variable.group(1);
      Optional<String> value = name.contains(":") ? Optional.empty() : variable("hivevar:" + name);
      value = value.isPresent() ? value : variable(name.replaceFirst("^hiveconf:", ""));
      from = value.isPresent() ? variable.start() : variable.end();
      text =
          text.substring(0, variable.start())
              + value.orElse(variable.group())
              + text.substring(variable.end());
      variable = VARIABLE.matcher(text);
    }
    return text;
  }

  private Optional<String> variable(String name) throws SQLException {
    try {
      return setting(name);
    } catch (SQLException e) {
      if (e.getErrorCode() == UNDEFINED) {
        return Optional.empty();
      }
      throw e;
    }
  }

  private Statement begin() throws SQLException {
    if (stopped) {
      throw new CancellationException();
    }
    Statement statement = connection.createStatement();
    statement.setFetchSize(ROWS_PER_FETCH);
    statement.setQueryTimeout((int) (timeout.plusMillis(999).toMillis() / 1000));
    running = statement;
    return statement;
  }

  /** From another thread: cancels what runs, and lets nothing else begin. */
  public void stop() {
    stopped = true;
    try {
      Statement statement = running;
      if (statement != null) {
        statement.cancel();
      }
      close();
    } catch (SQLException alreadyOver) {
      // Nothing is left to cancel.
    }
  }

  /** What went wrong, without the row or value that a failed task may quote. */
  static String describe(SQLException failure) {
    if (failure instanceof SQLTimeoutException) {
      return "it ran out of time";
    }
    String message =
        String.valueOf(failure.getMessage())
            .replaceAll("(?s)^Error while \\w+ statement: (FAILED: )?", "")
            .replaceAll(
                "(?s)^UDFArgumentException .*?joinpilot_explain: (.*)\\. Call it as: .*", "$1");
    Matcher task =
        Pattern.compile("Execution Error, return code -?\\d+ from [\\w.]*\\w").matcher(message);
    if (task.find()) {
      return task.group() + "; the server's log has the cause";
    }
    String line =
        Words.oneLine(
            message.contains("HiveException") && !message.contains("SemanticException")
                ? "a row could not be read or computed"
                : message);
    return line.substring(0, Math.min(MOST_CHARS_OF_ERROR, line.length()));
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
