package io.joinpilot.it.launch;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import org.apache.hadoop.hive.conf.HiveConf;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for HiveServer2 where only Hive's driver is to be had. Each connection is a session:
 * the client sends the user's name and then statements, as UTF-8 with a length in front, and gets
 * one serialized map for each statement.
 */
public final class DriverServerMain {
  private static final int BACKLOG = 50;

  private DriverServerMain() {}

  public static void main(String[] args) throws IOException {
    HiveConf conf = new HiveConf();
    int port = conf.getInt("hive.server2.thrift.port", 0);
    try (ServerSocket server = new ServerSocket(port, BACKLOG, InetAddress.getLoopbackAddress())) {
      while (true) {
        Socket client = server.accept();
        new Thread(() -> serve(client, conf), "session-" + client.getPort()).start();
      }
    }
  }

  private static void serve(Socket client, HiveConf conf) {
    try (Socket socket = client) {
      socket.setTcpNoDelay(true);
      DataInputStream in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
      String user = next(in);
      if (user == null) {
        return;
      }
      ObjectOutputStream out =
          new ObjectOutputStream(new BufferedOutputStream(socket.getOutputStream()));
      try (DriverSession session = new DriverSession(conf, user)) {
        out.flush();
        for (String sql = next(in); sql != null; sql = next(in)) {
          out.writeObject(session.run(sql));
          out.reset();
          out.flush();
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Null once the client has hung up. */
  private static @Nullable String next(DataInputStream in) throws IOException {
    try {
      byte[] text = new byte[in.readInt()];
      in.readFully(text);
      return new String(text, StandardCharsets.UTF_8);
    } catch (EOFException e) {
      return null;
    }
  }
}
