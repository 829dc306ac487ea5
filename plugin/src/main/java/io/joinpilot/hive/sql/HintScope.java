package io.joinpilot.hive.sql;

import io.joinpilot.hive.compat.Operators;
import io.joinpilot.hive.table.CteSources;
import io.joinpilot.join.Action;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.ql.metadata.Hive;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.ParseException;
import org.apache.hadoop.hive.ql.parse.ParseUtils;
import org.apache.hadoop.hive.ql.session.SessionState;

/** Finds the table scans that an alias stands for, through subqueries, CTEs and views. */
final class HintScope {
  /** What Hive scans for a SELECT without FROM. */
  private static final String NO_TABLE = "_dummy_table";

  private static final String CHANGES = "TOK_UPDATE_TABLE|TOK_DELETE_FROM";

  private final IdentityHashMap<ASTNode, List<ASTNode>> definitions = new IdentityHashMap<>();

  /** The tables that the statement or its views read under their own name. */
  private final Set<String> bareNames;

  HintScope(ASTNode statement) {
    bareNames =
        beneath(statement, statement).stream()
            .filter(node -> isTable(node) && alias(node).equals(last(name(node))))
            .map(HintScope::alias)
            .collect(Collectors.toSet());
  }

  Hint resolve(Action action, String alias, ASTNode block) {
    // Nearest first, so that the block's own source wins over a nested one of the same name.
    Optional<ASTNode> source =
        Ast.all(block).stream()
            .filter(node -> isSource(node) && !Ast.kind(parent(node)).equals("TOK_CTE"))
            .filter(node -> alias(node).equals(alias))
            .min(Comparator.comparingInt(node -> blocksBetween(node, block)));
    if (!source.isPresent()) {
      return new Hint(action, alias, Collections.emptyList(), Collections.emptyList());
    }
    List<String> around = Collections.emptyList();
    // A block of one source is joined by a block around it, as in EXISTS (SELECT ... FROM d).
    for (ASTNode outer = block;
        outer != null && around.isEmpty();
        outer = (ASTNode) outer.getParent()) {
      if (Ast.kind(outer).matches("TOK_QUERY|TOK_MERGE|" + CHANGES) || outer.getParent() == null) {
        around = scans(outer, source.get());
      }
    }
    return new Hint(action, alias, scans(source.get(), block), around);
  }

  private static int blocksBetween(ASTNode node, ASTNode block) {
    int blocks = 0;
    for (ASTNode at = node; !at.equals(block); at = parent(at)) {
      blocks += Ast.kind(at).equals("TOK_QUERY") ? 1 : 0;
    }
    return blocks;
  }

  CteSources cteSources(ASTNode statement, String name) {
    // A view may have a CTE of its own.
    List<ASTNode> nodes =
        beneath(statement, statement).stream()
            .filter(node -> Ast.kind(node).equals("TOK_CTE"))
            .flatMap(clause -> Ast.children(clause).stream())
            .filter(cte -> alias(cte).equalsIgnoreCase(name))
            .flatMap(cte -> beneath(cte, statement).stream())
            .collect(Collectors.toList());
    List<Table> tables = new ArrayList<>();
    nodes.stream()
        .filter(node -> isTable(node) && definition(node).isEmpty())
        .forEach(reference -> table(name(reference)).ifPresent(tables::add));
    return new CteSources(
        tables,
        nodes.stream()
            .map(Ast::kind)
            .anyMatch(kind -> kind.matches("TOK_(\\w*JOIN|SUBQUERY_EXPR)")),
        nodes.stream().map(Ast::kind).anyMatch(kind -> kind.matches("TOK_(\\w*GROUPBY|SELECTDI)")));
  }

  private List<String> scans(ASTNode root, ASTNode except) {
    List<String> scans = new ArrayList<>();
    for (ASTNode node : beneath(root, except)) {
      if (isTable(node)) {
        scans.addAll(scanNames(node));
      } else if (Ast.kind(node).equals("TOK_QUERY") && !Ast.child(node, "TOK_FROM").isPresent()) {
        scans.add(Hint.scan(NO_TABLE, NO_TABLE));
      } else if (Ast.kind(node).matches(CHANGES) && Ast.child(node, "TOK_TABNAME").isPresent()) {
        scans.add(Hint.scan(last(name(node)), last(name(node))));
      }
    }
    return scans;
  }

  /** Through the definitions of CTEs and views. */
  private List<ASTNode> beneath(ASTNode root, ASTNode except) {
    return Operators.reach(
        Collections.singletonList(root),
        node -> {
          List<ASTNode> next = isTable(node) ? definition(node) : Ast.children(node);
          return next.stream().filter(child -> !child.equals(except)).collect(Collectors.toList());
        });
  }

  /** Under a row filter or column mask, Hive gives the alias to a subquery and none to the scan. */
  private List<String> scanNames(ASTNode reference) {
    String table = last(name(reference));
    return bareNames.contains(table)
        ? Collections.singletonList(Hint.scan(alias(reference), table))
        : Arrays.asList(Hint.scan(alias(reference), table), Hint.scan(table, table));
  }

  /** The query of the CTE or view that a table reference names, if it names one. */
  private List<ASTNode> definition(ASTNode reference) {
    return definitions.computeIfAbsent(
        reference,
        key -> {
          List<String> name = name(reference);
          for (ASTNode at = reference;
              at != null && name.size() == 1;
              at = (ASTNode) at.getParent()) {
            for (ASTNode cte :
                Ast.child(at, "TOK_CTE").map(Ast::children).orElse(new ArrayList<>())) {
              if (alias(cte).equals(name.get(0))) {
                return Collections.singletonList((ASTNode) cte.getChild(0));
              }
            }
          }
          return view(name);
        });
  }

  private static List<ASTNode> view(List<String> name) {
    Optional<Table> view = table(name).filter(Table::isView);
    try {
      return view.isPresent()
          ? Collections.singletonList(ParseUtils.parse(view.get().getViewExpandedText(), null))
          : Collections.emptyList();
    } catch (ParseException e) {
      return Collections.emptyList(); // Hive meets the same fault, and tells the user.
    }
  }

  private static Optional<Table> table(List<String> name) {
    String database = name.size() > 1 ? name.get(0) : SessionState.get().getCurrentDatabase();
    try {
      return Optional.ofNullable(
          Hive.get().getTable(database, name.get(Math.min(1, name.size() - 1)), false));
    } catch (HiveException e) {
      return Optional.empty(); // Hive meets the same fault, and tells the user.
    }
  }

  private static boolean isTable(ASTNode node) {
    return Ast.kind(node).equals("TOK_TABREF");
  }

  private static boolean isSource(ASTNode node) {
    return isTable(node) || Ast.kind(node).equals("TOK_SUBQUERY");
  }

  private static String alias(ASTNode source) {
    return Ast.child(source, "Identifier")
        .map(identifier -> Ast.identifier(identifier.getText()))
        .orElseGet(() -> isTable(source) ? last(name(source)) : "");
  }

  private static List<String> name(ASTNode table) {
    return Ast.children((ASTNode) table.getChild(0)).stream()
        .map(part -> Ast.identifier(part.getText()))
        .collect(Collectors.toList());
  }

  private static ASTNode parent(ASTNode node) {
    return (ASTNode) node.getParent();
  }

  private static String last(List<String> parts) {
    return parts.get(parts.size() - 1);
  }
}
