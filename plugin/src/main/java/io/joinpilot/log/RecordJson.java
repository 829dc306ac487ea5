package io.joinpilot.log;

import com.google.gson.FieldNamingPolicy;
import com.google.gson.Gson;
import com.google.gson.GsonBuilder;

/** The JSON form of the log's records. */
public final class RecordJson {
  static final Gson GSON =
      new GsonBuilder()
          .setFieldNamingPolicy(FieldNamingPolicy.LOWER_CASE_WITH_UNDERSCORES)
          .disableHtmlEscaping()
          .create();

  private RecordJson() {}

  /** One line, without its line end. */
  public static String write(LogRecord record) {
    return GSON.toJson(record);
  }
}
