package io.joinpilot.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonParseException;
import com.google.gson.Strictness;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads the decision log's JSON Lines. What it cannot use is skipped and counted, over all the
 * streams that it has read. Not for several threads.
 */
public final class RecordReader {
  public static final int MAX_LINE_BYTES = 4 << 20;

  /** An empty object takes 40 times as much heap as text, so a line's length is no bound. */
  private static final int MAX_OBJECTS = 50_000;

  private final Consumer<LogRecord> sink;
  private int recordBytes;
  private long unreadableLines;
  private long overlongLines;
  private long unknownRecords;
  private long unknownFields;

  public RecordReader(Consumer<LogRecord> sink) {
    this.sink = sink;
  }

  /** Reads to the end of the stream and leaves it open. */
  public void read(InputStream in) throws IOException {
    // Not BufferedReader.readLine, which holds a line of any length.
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    byte[] chunk = new byte[1 << 16];
    for (int length = in.read(chunk); length >= 0; length = in.read(chunk)) {
      int start = 0;
      for (int i = 0; i < length; i++) {
        if (chunk[i] == '\n') {
          append(line, chunk, start, i);
          finish(line);
          start = i + 1;
        }
      }
      append(line, chunk, start, length);
    }
    finish(line);
  }

  /** The length in the log of the record last given to the sink. */
  public int recordBytes() {
    return recordBytes;
  }

  /** Lines that are torn, are not records, or hold a value of the wrong type. */
  public long unreadableLines() {
    return unreadableLines;
  }

  /** Lines of more than {@link #MAX_LINE_BYTES}. */
  public long overlongLines() {
    return overlongLines;
  }

  /** Records of another version or of an unknown event. */
  public long unknownRecords() {
    return unknownRecords;
  }

  /** Fields left out of records that were kept. */
  public long unknownFields() {
    return unknownFields;
  }

  private static void append(ByteArrayOutputStream line, byte[] chunk, int from, int to) {
    if (line.size() <= MAX_LINE_BYTES) {
      line.write(chunk, from, to - from);
    }
  }

  private void finish(ByteArrayOutputStream line) throws IOException {
    if (line.size() > MAX_LINE_BYTES) {
      overlongLines++;
    } else {
      LogRecord record = parse(line.toString(UTF_8.name()).trim());
      if (record != null) {
        recordBytes = line.size();
        sink.accept(record);
      }
    }
    line.reset();
  }

  private @Nullable LogRecord parse(String line) {
    if (line.isEmpty() || line.equals("\uFEFF")) {
      return null;
    }
    try {
      Class<? extends LogRecord> type = typeOf(line);
      if (type == null) {
        unknownRecords++;
        return null;
      }
      FieldReader json = new FieldReader(line);
      LogRecord record = RecordJson.GSON.getAdapter(type).read(json);
      if (json.peek() != JsonToken.END_DOCUMENT) {
        throw new JsonParseException("text after the record");
      }
      unknownFields += json.unknownFields;
      return record;
    } catch (IOException | JsonParseException | IllegalStateException | NumberFormatException e) {
      unreadableLines++;
      return null;
    }
  }

  /** Null for a record that this version does not know. */
  private static @Nullable Class<? extends LogRecord> typeOf(String line) throws IOException {
    JsonReader json = new JsonReader(new StringReader(line));
    Integer version = null;
    String event = null;
    json.beginObject();
    // An object that lacks either field makes nextName throw at its end.
    while (version == null || event == null) {
      String name = json.nextName();
      if (name.equals("v")) {
        version = json.nextInt();
      } else if (name.equals("event")) {
        event = json.nextString();
      } else {
        json.skipValue();
      }
    }
    if (version != LogRecord.VERSION) {
      return null;
    }
    switch (event) {
      case "plan":
        return PlanRecord.class;
      case "branch":
        return BranchRecord.class;
      case "run":
        return RunRecord.class;
      default:
        return null;
    }
  }

  /** Counts the fields that Gson skips, and keeps JSON nulls out of the record. */
  private static final class FieldReader extends JsonReader {
    int unknownFields;
    private int objects;

    FieldReader(String line) {
      super(new StringReader(line));
      setStrictness(Strictness.STRICT);
    }

    @Override
    public void beginObject() throws IOException {
      if (++objects > MAX_OBJECTS) {
        throw new JsonParseException("too many objects");
      }
      super.beginObject();
    }

    /** A null field gets a name that no class has, so Gson skips it and the default stays. */
    @Override
    public String nextName() throws IOException {
      String name = super.nextName();
      return peek() == JsonToken.NULL ? "" : name;
    }

    @Override
    public void skipValue() throws IOException {
      if (peek() != JsonToken.NULL) {
        unknownFields++;
      }
      super.skipValue();
    }

    @Override
    public void nextNull() {
      throw new JsonParseException("null in a list");
    }
  }
}
