package io.joinpilot.hive.tez;

import io.joinpilot.hive.compat.Works;
import java.util.List;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.Task;
import org.apache.hadoop.hive.ql.plan.BaseWork;
import org.apache.hadoop.hive.ql.plan.UDTFDesc;

/** The vertices that call one of JoinPilot's table functions. */
public final class FunctionVertices {
  private FunctionVertices() {}

  /** Hive keeps a session's functions out of LLAP, which lacks their jars, but not its UDTFs. */
  public static void runInContainers(List<Task<?>> roots) {
    for (BaseWork vertex : Works.all(roots)) {
      if (TezPlan.operators(vertex).stream().anyMatch(FunctionVertices::isOurFunction)) {
        vertex.setLlapMode(false);
      }
    }
  }

  private static boolean isOurFunction(Operator<?> operator) {
    return operator.getConf() instanceof UDTFDesc
        && ((UDTFDesc) operator.getConf())
            .getGenericUDTF()
            .getClass()
            .getName()
            .startsWith("io.joinpilot.udtf.");
  }
}
