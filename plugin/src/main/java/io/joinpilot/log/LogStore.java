package io.joinpilot.log;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;

/**
 * The files of one log folder. A day's folder takes the mode of the log folder, so that one which
 * an administrator has opened to several writers stays open to them.
 */
public interface LogStore extends Closeable {
  short FILE_MODE = 0640;
  short NEW_FOLDER_MODE = 0750;

  /** Makes the folders too. */
  OutputStream create(LocalDate day, String name) throws IOException;

  /** Fails if the file is gone, or the store cannot append. */
  OutputStream append(LocalDate day, String name) throws IOException;

  /** The lines of a file, by its path within the log folder; empty if there is no such file. */
  Optional<List<String>> read(String path) throws IOException;

  /** A new file, which no reader sees before it is whole. Makes the folders too. */
  void add(String path, List<String> lines) throws IOException;

  /** The names in a folder; none if it is missing. */
  List<String> list(String folder) throws IOException;

  /** Removes a file within the log folder, or a folder with its files. */
  void delete(String path) throws IOException;

  /** How long records should gather between two writes. */
  Duration pause();

  /** Something to do with the files. */
  interface Work {
    void run(LogStore files) throws IOException;
  }
}
