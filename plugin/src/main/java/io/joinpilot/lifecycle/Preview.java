package io.joinpilot.lifecycle;

import io.joinpilot.hive.compat.HiveApi;
import io.joinpilot.hive.read.Compiled;
import io.joinpilot.hive.read.PlanGraph;
import io.joinpilot.hive.read.StageIds;
import io.joinpilot.hive.sql.Ast;
import io.joinpilot.hive.steer.FaultBarrier;
import io.joinpilot.log.PlanRecord;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.Context;
import org.apache.hadoop.hive.ql.QueryState;
import org.apache.hadoop.hive.ql.exec.Task;
import org.apache.hadoop.hive.ql.metadata.Hive;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.BaseSemanticAnalyzer;
import org.apache.hadoop.hive.ql.parse.ParseException;
import org.apache.hadoop.hive.ql.parse.ParseUtils;
import org.apache.hadoop.hive.ql.parse.SemanticAnalyzerFactory;
import org.apache.hadoop.hive.ql.parse.SemanticException;

/**
 * Compiles a statement in the middle of another's compilation, as EXPLAIN would. There is no driver
 * here, so nothing can run and the outer statement's transaction is left alone.
 */
public final class Preview {
  private Preview() {}

  public static List<PlanRecord.Join> steered(Compilation outer, String sql)
      throws SemanticException {
    return joins(outer, sql, Compilation.Purpose.PREVIEW);
  }

  public static List<PlanRecord.Join> hivesOwn(Compilation outer, String sql)
      throws SemanticException {
    return joins(outer, sql, Compilation.Purpose.PREVIEW_WITHOUT_US);
  }

  /** Reads what is wanted from a compilation before its files are removed. */
  interface Reader<T> {
    T read(Compilation compilation, List<Task<?>> stages) throws SemanticException;
  }

  /** Compiles the outer statement itself once more. */
  static <T> T again(
      Compilation outer, PlanGraph plan, Compilation.Purpose purpose, Reader<T> reader)
      throws SemanticException {
    return compile(outer, outer.statement.sql, purpose, Optional.of(plan), reader);
  }

  private static List<PlanRecord.Join> joins(
      Compilation outer, String sql, Compilation.Purpose purpose) throws SemanticException {
    return compile(
        outer,
        sql,
        purpose,
        Optional.empty(),
        (compilation, stages) ->
            compilation.finalJoins().map(found -> found.visible().joins).orElseGet(ArrayList::new));
  }

  /** {@code original} is the plan of the same statement; empty for a text that a user passed. */
  private static <T> T compile(
      Compilation outer,
      String sql,
      Compilation.Purpose purpose,
      Optional<PlanGraph> original,
      Reader<T> reader)
      throws SemanticException {
    boolean shown = !original.isPresent();
    HiveConf copy = new HiveConf(outer.statement.conf);
    outer.restoreSettingsIn(copy);
    copy.setBoolean("hive.query.results.cache.enabled", false);
    // Or its warning would be printed for a plan that does not run.
    copy.setBoolean(
        "hive.exec.check.crossproducts",
        shown && copy.getBoolean("hive.exec.check.crossproducts", true));
    QueryState query = new QueryState.Builder().withHiveConf(copy).build();
    int nextStage = StageIds.take();
    StageIds.continueFrom(0);
    try {
      Context context = new Context(query.getConf());
      try {
        original.ifPresent(plan -> plan.lendCounts(context));
        ASTNode tree = asExplain(sql, shown, context);
        Statement statement =
            new Statement(query.getConf(), sql, outer.statement.user(), outer.statement);
        Compilation compilation = new Compilation(statement, tree, new FaultBarrier(), purpose);
        if (purpose == Compilation.Purpose.REHEARSAL) {
          compilation.rehearse(outer);
        }
        Compilations.enter(compilation);
        compilation.arm();
        BaseSemanticAnalyzer analyzer = SemanticAnalyzerFactory.get(query, tree);
        analyzer.analyze(tree, context);
        if (shown && statement.access.isEnforced()) {
          HiveApi.authorize(query.getHiveOperation(), analyzer, context.getCmd());
        }
        compilation.finish(analyzer.getAllRootTasks(), HiveApi.inputs(analyzer));
        return reader.read(compilation, new Compiled(analyzer.getAllRootTasks()).roots);
      } finally {
        context.clear();
        // The thread's metastore client has taken on the copy of the settings.
        Hive.get(outer.statement.conf);
      }
    } catch (SemanticException e) {
      throw e;
    } catch (IOException | ParseException | HiveException e) {
      throw new SemanticException(e.getMessage(), e);
    } finally {
      StageIds.continueFrom(nextStage);
      Compilations.enter(outer);
    }
  }

  /** A plain EXPLAIN of the statement, which runs nothing. */
  private static ASTNode asExplain(String sql, boolean shown, Context context)
      throws IOException, ParseException, SemanticException {
    // Checked alone first: behind our EXPLAIN, a text that begins with ANALYZE would run.
    ASTNode alone = ParseUtils.parse(sql, new Context(context.getConf()));
    boolean explains = Ast.kind(alone).equals("TOK_EXPLAIN");
    if ((explains && shown) || !Ast.mayJoin(alone)) {
      throw new SemanticException(
          "it takes a SELECT, INSERT, CREATE TABLE AS, UPDATE, DELETE or MERGE, without EXPLAIN");
    }
    context.setCmd(explains ? sql : "EXPLAIN\n" + sql);
    ASTNode tree = ParseUtils.parse(context.getCmd(), context);
    while (tree.getChildCount() > 1) {
      tree.deleteChild(1);
    }
    return tree;
  }
}
