package io.joinpilot.hive.sql;

import io.joinpilot.hive.table.CteSources;
import io.joinpilot.join.Action;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.HiveParser;

/** Takes our hints out of a statement, so that Hive never meets one that it rejects. */
public final class Hints {
  private static final List<String> BLOCKS = Arrays.asList("TOK_QUERY", "TOK_MERGE");
  private static final List<String> VIEWS = Arrays.asList("TOK_CREATEVIEW", "TOK_ALTERVIEW");

  /** Each of our hints as it was written, with its query block. */
  private final Map<HintText, ASTNode> found = new LinkedHashMap<>();

  private final ASTNode statement;

  private Hints(ASTNode statement) {
    this.statement = statement;
  }

  /**
   * {@code sql} is its text. {@code honoured} is whether we act on the hints, which Hive then need
   * not see.
   */
  public static Hints take(ASTNode statement, String sql, boolean honoured) {
    Hints hints = new Hints(statement);
    if (!sql.contains("/*+")) {
      return hints;
    }
    boolean view = VIEWS.contains(Ast.kind(Ast.withoutExplain(statement)));
    IdentityHashMap<ASTNode, List<HintText>> comments = new IdentityHashMap<>();
    for (ASTNode node : Ast.all(statement)) {
      if (Ast.kind(node).equals("QUERY_HINT")) {
        List<HintText> written = HintText.parse(node.getText());
        comments.put(node, written);
        written.stream()
            .filter(hint -> hint.action().isPresent())
            .forEach(hint -> hints.found.put(hint, block(node)));
      }
    }
    // STREAMTABLE stays, as it also tells a reducer which input not to buffer.
    // Hive's token stream has a hint without its comment marks, so a view could not be read back.
    Predicate<HintText> dropped =
        hint ->
            hint.isUnknownToHive()
                || hint.action()
                    .filter(action -> view || (honoured && action == Action.BROADCAST))
                    .isPresent();
    comments.forEach(
        (node, written) -> {
          if (written.stream().anyMatch(dropped)) {
            rewrite(node, written.stream().filter(dropped.negate()).collect(Collectors.toList()));
          }
        });
    return hints;
  }

  /** After a fault: the statement must run, with its hints or without. */
  public static void dropAll(ASTNode node) throws ReflectiveOperationException {
    for (int i = node.getChildCount() - 1; i >= 0; i--) {
      ASTNode child = (ASTNode) node.getChild(i);
      if (child.getType() == HiveParser.class.getField("QUERY_HINT").getInt(null)) {
        child.getToken().setText(" ");
        node.deleteChild(i);
      } else {
        dropAll(child);
      }
    }
  }

  /** Whether Hive, if set to, would make a map join of its own from one of them. */
  public boolean askForMapJoin() {
    return found.keySet().stream()
        .anyMatch(
            hint -> !hint.isUnknownToHive() && hint.action().orElse(null) == Action.BROADCAST);
  }

  /** Looks up the statement's views in the metastore, so call it only to honour the hints. */
  public List<Hint> resolve() {
    List<Hint> resolved = new ArrayList<>();
    if (found.isEmpty()) {
      return resolved;
    }
    HintScope scope = new HintScope(statement);
    found.forEach(
        (hint, block) -> {
          for (String alias : hint.aliases.isEmpty() ? Arrays.asList("") : hint.aliases) {
            hint.action().ifPresent(action -> resolved.add(scope.resolve(action, alias, block)));
          }
        });
    return resolved;
  }

  /** What the statement's CTE of this name reads. Hive takes its own tree apart to plan one. */
  public static CteSources cteSources(String sql, Configuration conf, String name) {
    ASTNode statement = Ast.parse(sql, conf);
    return new HintScope(statement).cteSources(statement, name);
  }

  private static ASTNode block(ASTNode hint) {
    ASTNode block = hint;
    while (block.getParent() != null && !BLOCKS.contains(Ast.kind(block))) {
      block = (ASTNode) block.getParent();
    }
    return block;
  }

  /**
   * Through the token, as Hive parses the token stream again for a view, MERGE, EXPLAIN ANALYZE, a
   * row filter and a column mask.
   */
  private static void rewrite(ASTNode node, List<HintText> kept) {
    node.getToken()
        .setText(
            kept.stream().map(hint -> hint.written).collect(Collectors.joining(", ", " ", " ")));
    if (kept.isEmpty()) {
      node.getParent().deleteChild(node.getChildIndex());
    }
  }
}
