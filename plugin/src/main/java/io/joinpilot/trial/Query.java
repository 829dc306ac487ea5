package io.joinpilot.trial;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** A query that reads and never writes, taken from a statement. */
final class Query {
  /** The statement's WITH clause, or nothing. */
  private final String common;

  private final SqlText body;

  private Query(String common, String body) {
    this.common = common;
    this.body = new SqlText(body);
  }

  /**
   * One for each insert of a multi-insert; none for a statement that is not a query and is made of
   * none.
   */
  static List<Query> in(String statement) {
    SqlText sql = new SqlText(statement);
    if (sql.opening().matches("create ((temporary|external|transactional|managed) )*table .*")) {
      int as = sql.find(0, "as");
      while (as < sql.tokens.size() && !sql.word(as + 1).matches("select|with|from|\\(")) {
        as = sql.find(as + 1, "as");
      }
      return as < sql.tokens.size()
          ? in(sql.between(as + 1, sql.tokens.size()))
          : Collections.emptyList();
    }
    int start = sql.word(0).equals("with") ? endOfWith(sql) : 0;
    if (!sql.word(start).matches("select|from|insert|\\(")) {
      return Collections.emptyList();
    }
    String common = start == 0 ? "" : sql.between(0, start);
    int insert = sql.find(start, "insert");
    if (insert == sql.tokens.size()) {
      return Collections.singletonList(new Query(common, sql.between(start, insert)));
    }
    List<Query> queries = new ArrayList<>();
    String from = sql.between(start, insert);
    for (int end; insert < sql.tokens.size(); insert = end) {
      end = sql.find(insert + 1, "insert");
      int select = startOfSelect(sql, insert);
      if (select < end) {
        queries.add(new Query(common, from + sql.between(select, end)));
      }
    }
    return Collections.unmodifiableList(queries);
  }

  /** Its last part is the first whose parenthesis no comma or AS follows. */
  private static int endOfWith(SqlText sql) {
    int close = sql.find(0, ")");
    while (sql.word(close + 1).matches(",|as")) {
      close = sql.find(close + 1, ")");
    }
    return close + 1;
  }

  private static int startOfSelect(SqlText sql, int insert) {
    int index = sql.find(insert, "select", "(");
    while (sql.word(index).equals("(") && !sql.word(index + 1).matches("select|\\(")) {
      index = sql.find(index + 1, "select", "(");
    }
    return index;
  }

  String sql() {
    return common + body.text;
  }

  /** As a subquery of another. */
  String within(String before, String after) {
    return common + before + "(" + body.text + ")" + after;
  }

  boolean hasLimit() {
    return body.has("limit");
  }

  Query withoutLimit() {
    return new Query(common, body.between(0, body.find(0, "limit")));
  }

  /** Whether any rows may come, so that only their number is sure. */
  boolean picksAnyRows() {
    return hasLimit() && !body.has("order");
  }

  boolean hasInnerLimit() {
    return new SqlText(sql())
        .tokens.stream().anyMatch(token -> token.word.equals("limit") && token.depth > 0);
  }
}
