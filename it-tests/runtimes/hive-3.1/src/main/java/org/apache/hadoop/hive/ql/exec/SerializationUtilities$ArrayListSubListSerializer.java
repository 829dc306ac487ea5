package org.apache.hadoop.hive.ql.exec;

import java.util.ArrayList;
import java.util.List;
import org.apache.hive.com.esotericsoftware.kryo.Kryo;
import org.apache.hive.com.esotericsoftware.kryo.Serializer;
import org.apache.hive.com.esotericsoftware.kryo.io.Input;
import org.apache.hive.com.esotericsoftware.kryo.io.Output;

/**
 * Stands ahead of Hive 3.1's class of this name, which reads private fields that ArrayList's
 * sublists lost after Java 8. This one writes a sublist as a list of its own.
 */
public final class SerializationUtilities$ArrayListSubListSerializer extends Serializer<List<?>> {
  @Override
  public void write(Kryo kryo, Output output, List<?> sublist) {
    kryo.writeClassAndObject(output, new ArrayList<>(sublist));
  }

  @Override
  public List<?> read(Kryo kryo, Input input, Class<List<?>> type) {
    return (List<?>) kryo.readClassAndObject(input);
  }

  @Override
  public List<?> copy(Kryo kryo, List<?> sublist) {
    return kryo.copy(new ArrayList<>(sublist));
  }
}
