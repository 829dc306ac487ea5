package io.joinpilot.it.cluster;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.mapreduce.v2.MiniMRYarnCluster;

/**
 * One-node HDFS and YARN, configured by the core-site.xml on the class path. When they are up, the
 * addresses that clients need appear in the file named by the argument.
 */
public final class ClusterMain {
  private static final List<String> ADDRESSES =
      List.of(
          "fs.defaultFS",
          "yarn.resourcemanager.address",
          "yarn.resourcemanager.scheduler.address",
          "yarn.resourcemanager.webapp.address",
          "yarn.app.mapreduce.am.staging-dir",
          "mapreduce.jobhistory.address",
          "mapreduce.jobhistory.webapp.address");

  private ClusterMain() {}

  public static void main(String[] args) throws IOException {
    Runtime.getRuntime().addShutdownHook(new Thread(ClusterMain::stopAtOnce));
    Configuration conf = new Configuration();
    // Added again, or the default files of HDFS and YARN, which load later, would win over it.
    conf.addResource("core-site.xml");
    MiniDFSCluster hdfs = new MiniDFSCluster.Builder(conf).build();
    conf.set("fs.defaultFS", hdfs.getURI().toString());
    MiniMRYarnCluster yarn = new MiniMRYarnCluster("yarn");
    yarn.init(conf);
    yarn.start();
    publish(yarn.getConfig(), Path.of(args[0]));
  }

  private static void publish(Configuration cluster, Path file) throws IOException {
    Configuration client = new Configuration(false);
    ADDRESSES.forEach(key -> client.set(key, cluster.get(key)));
    Path partial = Path.of(file + ".partial");
    try (OutputStream out = Files.newOutputStream(partial)) {
      client.writeXml(out);
    }
    Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
  }

  /**
   * Tez's master would outlive the cluster. An orderly stop is slow, and there is nothing to save.
   */
  private static void stopAtOnce() {
    ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
    Runtime.getRuntime().halt(0);
  }
}
