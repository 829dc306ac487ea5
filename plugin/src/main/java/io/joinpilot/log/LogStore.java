package io.joinpilot.log;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.time.LocalDate;

/**
 * The files of one log folder. A day's folder takes the mode of the log folder, so that one which
 * an administrator has opened to several writers stays open to them.
 */
interface LogStore extends Closeable {
  short FILE_MODE = 0640;
  short NEW_FOLDER_MODE = 0750;

  /** Makes the folders too. */
  OutputStream create(LocalDate day, String name) throws IOException;

  /** Fails if the file is gone, or the store cannot append. */
  OutputStream append(LocalDate day, String name) throws IOException;

  /** How long records should gather between two writes. */
  Duration pause();
}
