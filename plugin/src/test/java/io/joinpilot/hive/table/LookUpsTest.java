package io.joinpilot.hive.table;

import static org.assertj.core.api.Assertions.assertThat;

import io.joinpilot.lookup.TimeLimit;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Collections;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.mapred.TextInputFormat;
import org.apache.hadoop.security.UserGroupInformation;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LookUpsTest {
  private static final Semaphore ASKED = new Semaphore(0);

  private static final AtomicReference<CountDownLatch> LET_GO = new AtomicReference<>();

  @TempDir java.nio.file.Path folder;
  private final Configuration conf = new Configuration();
  private final TimeLimit limit = new TimeLimit(Duration.ofSeconds(2));
  private final LookUps lookUps =
      new LookUps(conf, limit, UserGroupInformation.createRemoteUser("reader"));

  /** Does not answer until it is let go. */
  static final class Hanging extends RawLocalFileSystem {
    @Override
    public URI getUri() {
      return URI.create("hanging:///");
    }

    @Override
    public FileStatus[] listStatus(Path path) throws IOException {
      CountDownLatch letGo = LET_GO.get();
      ASKED.release();
      try {
        letGo.await();
      } catch (InterruptedException e) {
        throw new InterruptedIOException();
      }
      return new FileStatus[0];
    }
  }

  @BeforeEach
  void twoFileSystems() throws IOException {
    LET_GO.set(new CountDownLatch(1));
    ASKED.drainPermits();

    conf.setClass("fs.hanging.impl", Hanging.class, FileSystem.class);
    Files.write(folder.resolve("rows"), "1\n2\n3\n".getBytes(StandardCharsets.UTF_8));
    // A first check loads Hadoop's classes, which must not count against the short allowance.
    table(folder.toUri().toString()).checked();
  }

  @AfterEach
  void letGo() {
    LET_GO.get().countDown();
  }

  @Test
  void aTableThatHangsDoesNotCostAnotherItsSize() throws InterruptedException {
    TableFiles hanging = table("hanging:///sales");
    TableFiles healthy = table(folder.toUri().toString());
    lookUps.expect(hanging);
    lookUps.expect(healthy);

    assertThat(hanging.size()).isEmpty();

    assertThat(healthy.size().map(size -> size.rows.likely)).contains(3.0);
  }

  @Test
  void aTableIsSizedWithoutWaitingForTheOthers() throws InterruptedException {
    TableFiles healthy = table(folder.toUri().toString());
    lookUps.expect(table("hanging:///sales"));
    lookUps.expect(healthy);
    lookUps.begin();
    assertThat(ASKED.tryAcquire(1, TimeUnit.MINUTES)).isTrue();

    assertThat(healthy.size()).isPresent();

    assertThat(table(folder.toUri().toString()).size()).as("with time left").isPresent();
  }

  @Test
  void aCheckThatEndsLateChangesNoSizeThatAPlanWentBy() {
    TableFiles slow = table("hanging:///late");
    limit.renew(Duration.ZERO);
    assertThat(slow.size()).isEmpty();

    LET_GO.get().countDown();
    limit.renew(Duration.ofMinutes(1));

    assertThat(slow.latestSize()).isPresent();
    assertThat(slow.size()).isEmpty();
  }

  private TableFiles table(String location) {
    Table table = new Table("shop", "sales");
    table.setFields(Collections.singletonList(new FieldSchema("k", "int", "")));
    table.setInputFormatClass(TextInputFormat.class);
    table.setDataLocation(new Path(location));
    PartitionStats whole = PartitionStats.of(table, table.getParameters());
    return new TableFiles(table, Collections.singletonList(whole), lookUps);
  }
}
