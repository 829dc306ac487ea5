package io.joinpilot.hive.table;

import static org.assertj.core.api.Assertions.assertThat;

import io.joinpilot.estimate.KeyShares;
import io.joinpilot.lookup.TimeLimit;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.hive.ql.plan.ExprNodeColumnDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeGenericFuncDesc;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.apache.hadoop.mapred.TextInputFormat;
import org.apache.hadoop.security.UserGroupInformation;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A compressed text file can only be read from its start. This one has its hot key at its end. */
class KeySampleTest {
  private static final Duration SHORT = Duration.ofMillis(500);

  @TempDir Path folder;
  private final HiveConf conf = new HiveConf();
  private final Table table = new Table("shop", "visits");

  /** Gives back its argument, and uses up the allowance among the file's first rows. */
  public static final class Slow extends GenericUDF {
    private int rows;

    @Override
    public ObjectInspector initialize(ObjectInspector[] arguments) {
      return arguments[0];
    }

    @Override
    public Object evaluate(DeferredObject[] arguments) throws HiveException {
      if (++rows == 1_000) {
        try {
          Thread.sleep(SHORT.toMillis());
        } catch (InterruptedException e) {
          throw new HiveException(e);
        }
      }
      return arguments[0].get();
    }

    @Override
    public String getDisplayString(String[] arguments) {
      return "slow(" + arguments[0] + ")";
    }
  }

  @BeforeEach
  void writeTable() throws IOException {
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(folder.resolve("0.gz")))) {
      StringBuilder rows = new StringBuilder();
      for (int row = 0; row < 100_000; row++) {
        rows.append(Math.min(row, 50_000)).append('\n');
      }
      out.write(rows.toString().getBytes(StandardCharsets.UTF_8));
    }
    table.setFields(List.of(new FieldSchema("k", "int", "")));
    table.setInputFormatClass(TextInputFormat.class);
    table.setSerializationLib(LazySimpleSerDe.class.getName());
    table.setDataLocation(new org.apache.hadoop.fs.Path(folder.toUri()));
  }

  @Test
  void withTimeEnoughItFindsTheKey() throws Exception {
    assertThat(sample(Duration.ofHours(1)).skew()).isBetween(0.45, 0.55);
  }

  @Test
  void outOfTimeItDoesNotCallTheKeysEven() throws Exception {
    assertThat(sample(SHORT)).isSameAs(KeyShares.UNKNOWN);
  }

  private KeyShares sample(Duration allowance) throws Exception {
    ExprNodeDesc column = new ExprNodeColumnDesc(TypeInfoFactory.intTypeInfo, "k", "v", false);
    ExprNodeDesc key =
        new ExprNodeGenericFuncDesc(TypeInfoFactory.intTypeInfo, new Slow(), List.of(column));
    List<PartitionStats> whole = List.of(PartitionStats.of(table, table.getParameters()));
    return new KeySample(table, List.of(key), new boolean[1], List.of(), conf)
        .take(
            FileCheck.of(
                    table,
                    whole,
                    new LookUps(
                        conf, new TimeLimit(allowance), UserGroupInformation.getCurrentUser()))
                .listed,
            allowance,
            true);
  }
}
