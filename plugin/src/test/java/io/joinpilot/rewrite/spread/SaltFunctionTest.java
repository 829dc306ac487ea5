package io.joinpilot.rewrite.spread;

import static org.assertj.core.api.Assertions.assertThat;

import io.joinpilot.hive.expr.VectorProgram;
import io.joinpilot.hive.keys.KeyDigest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.hive.common.type.DataTypePhysicalVariation;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.exec.MapredContext;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.plan.ExprNodeColumnDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.apache.hadoop.mapred.JobConf;
import org.junit.jupiter.api.Test;

/** The salt as Hive's vectorizer runs it, in one plan that a container keeps from task to task. */
class SaltFunctionTest {
  private static final long HOT = 7;

  private final HiveConf conf = new HiveConf();
  private final VectorProgram program;
  private final VectorizedRowBatch batch;

  SaltFunctionTest() throws HiveException {
    long digest =
        new KeyDigest(
                new ObjectInspector[] {PrimitiveObjectInspectorFactory.javaLongObjectInspector}, 1)
            .of(new Object[] {HOT});
    Salter salter =
        new Salter(
            new Spread(Map.of(0, Set.of(digest)), 16, 1, 1), 0, new boolean[1], SaltMode.KEY_ONLY);
    ExprNodeDesc key = new ExprNodeColumnDesc(TypeInfoFactory.longTypeInfo, "k", "", false);
    program =
        new VectorProgram(
            SaltFunction.call(salter, "1", List.of(key)),
            false,
            type -> DataTypePhysicalVariation.NONE,
            conf);
    batch = program.open(conf);
  }

  /** Of rows that all have the hot key, in batches of these sizes. */
  private List<Long> saltsOfOneTask(int... batches) throws HiveException {
    MapredContext.init(true, new JobConf(false));
    List<Long> salts = new ArrayList<>();
    for (int size : batches) {
      batch.reset();
      ((LongColumnVector) batch.cols[0]).fill(HOT);
      batch.size = size;
      program.run(batch);
      LongColumnVector result = (LongColumnVector) batch.cols[program.outputColumn];
      for (int row = 0; row < size; row++) {
        salts.add(result.vector[result.isRepeating ? 0 : row]);
      }
    }
    MapredContext.close();
    return salts;
  }

  @Test
  void aSecondAttemptGivesTheSameSaltsWhereverItsBatchesEnd() throws HiveException {
    assertThat(saltsOfOneTask(5)).containsExactly(1L, 2L, 3L, 4L, 5L);
    assertThat(saltsOfOneTask(5)).containsExactly(1L, 2L, 3L, 4L, 5L);
    assertThat(saltsOfOneTask(2, 1, 2)).containsExactly(1L, 2L, 3L, 4L, 5L);
  }
}
