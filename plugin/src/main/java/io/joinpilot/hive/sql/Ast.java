package io.joinpilot.hive.sql;

import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import io.joinpilot.hive.compat.Operators;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.Context;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.HiveParser;
import org.apache.hadoop.hive.ql.parse.ParseException;
import org.apache.hadoop.hive.ql.parse.ParseUtils;

/** Hive's syntax tree by token name: the numbers change from one version to the next. */
public final class Ast {
  private static final List<String> QUERIES =
      Arrays.asList("TOK_QUERY", "TOK_UPDATE_TABLE", "TOK_DELETE_FROM", "TOK_MERGE");

  private static final Map<Integer, String> KINDS = kinds();

  private Ast() {}

  public static String kind(ASTNode node) {
    return KINDS.getOrDefault(node.getType(), "");
  }

  /** From the parser's constants, as its own table of names is out of step with them in Hive 4. */
  private static Map<Integer, String> kinds() {
    Map<Integer, String> kinds = new HashMap<>();
    for (Field constant : HiveParser.class.getDeclaredFields()) {
      if (constant.getType() == int.class && Modifier.isStatic(constant.getModifiers())) {
        try {
          kinds.put(constant.getInt(null), constant.getName());
        } catch (IllegalAccessException e) {
          throw new LinkageError(constant.getName(), e);
        }
      }
    }
    return kinds;
  }

  /** Whether the statement may plan joins that will run now. */
  public static boolean mayJoin(ASTNode statement) {
    ASTNode inner = withoutExplain(statement);
    String kind = kind(inner);
    return QUERIES.contains(kind)
        || kind.equals("TOK_ALTER_MATERIALIZED_VIEW_REBUILD")
        || (kind.equals("TOK_ALTER_MATERIALIZED_VIEW")
            && child(inner, "TOK_ALTER_MATERIALIZED_VIEW_REBUILD").isPresent())
        || (Arrays.asList("TOK_CREATETABLE", "TOK_CREATE_MATERIALIZED_VIEW").contains(kind)
            && child(inner, "TOK_QUERY").isPresent());
  }

  /** Whether the SQL's own joins are all FULL OUTER, and there is at least one. */
  public static boolean joinsAreAllFull(ASTNode statement) {
    boolean full = false;
    for (ASTNode node : all(statement)) {
      String kind = kind(node);
      if (kind.equals("TOK_FULLOUTERJOIN")) {
        full = true;
      } else if (kind.matches("TOK_(\\w*JOIN|SUBQUERY_EXPR)")) {
        return false;
      }
    }
    return full;
  }

  /** Hive reads {@code 'a''b'} as one token. */
  public static boolean hasTouchingLiterals(ASTNode statement) {
    return all(statement).stream()
        .filter(node -> kind(node).equals("StringLiteral"))
        .map(node -> node.getText().replaceAll("(?s)\\\\.", ""))
        .anyMatch(text -> text.indexOf(text.charAt(0), 1) < text.length() - 1);
  }

  static ASTNode withoutExplain(ASTNode statement) {
    return kind(statement).equals("TOK_EXPLAIN") ? children(statement).get(0) : statement;
  }

  static List<ASTNode> all(ASTNode root) {
    return Operators.reach(Collections.singletonList(root), Ast::children);
  }

  static List<ASTNode> children(ASTNode node) {
    List<ASTNode> children = new ArrayList<>();
    for (int i = 0; i < node.getChildCount(); i++) {
      children.add((ASTNode) node.getChild(i));
    }
    return children;
  }

  static Optional<ASTNode> child(ASTNode node, String kind) {
    return children(node).stream().filter(child -> kind(child).equals(kind)).findFirst();
  }

  static String identifier(String text) {
    return text.trim().replaceAll("^`|`$", "").toLowerCase(Locale.ROOT);
  }

  /** A tree of its own, as Hive takes the statement's apart while it plans. */
  public static ASTNode parse(String sql, Configuration conf) {
    try {
      return ParseUtils.parse(sql, new Context(conf));
    } catch (ParseException e) {
      throw new IllegalStateException(e);
    }
  }

  /**
   * For each equality that has columns on both sides, and each column of a USING, the names on each
   * side.
   */
  public static List<List<Set<String>>> equatedColumns(ASTNode statement) {
    List<List<Set<String>>> equalities = new ArrayList<>();
    for (ASTNode node : all(statement)) {
      if (kind(node).matches("EQUAL(_NS)?") && node.getChildCount() == 2) {
        equalities.add(children(node).stream().map(Ast::columnsIn).collect(toList()));
      } else if (kind(node).equals("TOK_SUBQUERY_EXPR") && node.getChildCount() == 3) {
        equalities.add(children(node).stream().skip(1).map(Ast::columnsIn).collect(toList()));
      } else if (kind(node).equals("TOK_TABCOLNAME")
          && kind((ASTNode) node.getParent()).endsWith("JOIN")) {
        children(node)
            .forEach(
                column ->
                    equalities.add(
                        Collections.nCopies(
                            2, Collections.singleton(identifier(column.getText())))));
      }
    }
    equalities.removeIf(sides -> sides.stream().anyMatch(Set::isEmpty));
    return equalities;
  }

  private static Set<String> columnsIn(ASTNode expression) {
    return all(expression).stream()
        .filter(node -> kind(node).matches("TOK_TABLE_OR_COL|DOT"))
        .map(node -> identifier(node.getChild(node.getChildCount() - 1).getText()))
        .collect(toSet());
  }
}
