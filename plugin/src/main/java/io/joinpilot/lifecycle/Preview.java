package io.joinpilot.lifecycle;

import io.joinpilot.hive.compat.HiveApi;
import io.joinpilot.hive.read.StageIds;
import io.joinpilot.hive.sql.Ast;
import io.joinpilot.hive.steer.FaultBarrier;
import io.joinpilot.log.PlanRecord;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.Context;
import org.apache.hadoop.hive.ql.QueryState;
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

  private static List<PlanRecord.Join> joins(
      Compilation outer, String sql, Compilation.Purpose purpose) throws SemanticException {
    HiveConf copy = new HiveConf(outer.statement.conf);
    outer.restoreSettingsIn(copy);
    copy.setBoolean("hive.query.results.cache.enabled", false);
    QueryState query = new QueryState.Builder().withHiveConf(copy).build();
    int nextStage = StageIds.take();
    StageIds.continueFrom(0);
    try {
      Context context = new Context(query.getConf());
      try {
        return compile(outer, query, context, sql, purpose);
      } finally {
        context.clear();
      }
    } catch (IOException | ParseException e) {
      throw new SemanticException(e.getMessage(), e);
    } finally {
      StageIds.continueFrom(nextStage);
      Compilations.enter(outer);
    }
  }

  private static List<PlanRecord.Join> compile(
      Compilation outer, QueryState query, Context context, String sql, Compilation.Purpose purpose)
      throws IOException, ParseException, SemanticException {
    // Checked alone first: behind our EXPLAIN, a text that begins with ANALYZE would run.
    ASTNode alone = ParseUtils.parse(sql, new Context(query.getConf()));
    if (Ast.kind(alone).equals("TOK_EXPLAIN") || !Ast.mayJoin(alone)) {
      throw new SemanticException(
          "it takes a SELECT, INSERT, CREATE TABLE AS, UPDATE, DELETE or MERGE, without EXPLAIN");
    }
    String explain = "EXPLAIN\n" + sql;
    context.setCmd(explain);
    ASTNode tree = ParseUtils.parse(explain, context);
    Statement statement = new Statement(query.getConf(), sql, outer.statement.user());
    Compilation compilation = new Compilation(statement, tree, new FaultBarrier(), purpose);
    Compilations.enter(compilation);
    compilation.arm();
    BaseSemanticAnalyzer analyzer = SemanticAnalyzerFactory.get(query, tree);
    analyzer.analyze(tree, context);
    if (statement.access.isEnforced()) {
      HiveApi.authorize(query.getHiveOperation(), analyzer, explain);
    }
    compilation.finish(analyzer.getAllRootTasks(), HiveApi.inputs(analyzer));
    return compilation.finalJoins().map(found -> found.visible().joins).orElseGet(ArrayList::new);
  }
}
