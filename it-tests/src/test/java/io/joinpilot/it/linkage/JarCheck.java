package io.joinpilot.it.linkage;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;

/** Finds what in a jar would fail to load or link on Java 8 with a given class path. */
final class JarCheck {
  private final ClassIndex index;
  private final ClassNode subject;
  private final Set<String> faults;

  private JarCheck(ClassIndex index, ClassNode subject, Set<String> faults) {
    this.index = index;
    this.subject = subject;
    this.faults = faults;
  }

  static Set<String> faults(Path jar, List<Path> classPath) throws IOException {
    Set<String> faults = new TreeSet<>();
    try (ZipFile zip = new ZipFile(jar.toFile());
        ClassIndex index =
            new ClassIndex(Stream.concat(classPath.stream(), Stream.of(jar)).toList())) {
      for (ZipEntry entry : zip.stream().filter(e -> e.getName().endsWith(".class")).toList()) {
        ClassNode type = new ClassNode();
        new ClassReader(zip.getInputStream(entry)).accept(type, ClassReader.SKIP_DEBUG);
        new JarCheck(index, type, faults).checkClass(entry.getName());
      }
    }
    return faults;
  }

  private void checkClass(String entryName) {
    if (!entryName.startsWith("io/joinpilot/")) {
      fault("lies outside io.joinpilot");
    }
    if ((subject.version & 0xFFFF) > Opcodes.V1_8) {
      fault("is newer than Java 8 bytecode");
    }
    Stream.concat(Stream.ofNullable(subject.superName), subject.interfaces.stream())
        .forEach(this::needClass);
    subject.fields.forEach(field -> needType(Type.getType(field.desc)));
    for (MethodNode method : subject.methods) {
      needType(Type.getType(method.desc));
      method.tryCatchBlocks.stream()
          .flatMap(block -> Stream.ofNullable(block.type))
          .forEach(this::needClass);
      method.instructions.forEach(this::checkInstruction);
    }
    if (!has(subject.access, Opcodes.ACC_ABSTRACT)) {
      checkAbstractMethods();
    }
  }

  private void checkAbstractMethods() {
    Set<String> required = new TreeSet<>();
    Set<String> implemented = new TreeSet<>();
    for (ClassNode type : index.lineage(subject)) {
      type.methods.forEach(
          method ->
              (has(method.access, Opcodes.ACC_ABSTRACT) ? required : implemented)
                  .add(method.name + method.desc));
    }
    required.removeAll(implemented);
    required.forEach(method -> fault("does not implement " + method));
  }

  private void checkInstruction(AbstractInsnNode instruction) {
    int opcode = instruction.getOpcode();
    if (instruction instanceof MethodInsnNode call) {
      needMember(call.owner, call.name, call.desc, opcode == Opcodes.INVOKESTATIC);
      index
          .find(call.owner)
          .filter(owner -> has(owner.access, Opcodes.ACC_INTERFACE) != call.itf)
          .ifPresent(owner -> fault("confuses class and interface: " + owner.name));
    } else if (instruction instanceof FieldInsnNode field) {
      needMember(
          field.owner,
          field.name,
          field.desc,
          opcode == Opcodes.GETSTATIC || opcode == Opcodes.PUTSTATIC);
    } else if (instruction instanceof TypeInsnNode type) {
      needType(Type.getObjectType(type.desc));
    } else if (instruction instanceof LdcInsnNode constant) {
      needConstant(constant.cst);
    } else if (instruction instanceof InvokeDynamicInsnNode lambda) {
      needType(Type.getType(lambda.desc));
      needConstant(lambda.bsm);
      Stream.of(lambda.bsmArgs).forEach(this::needConstant);
    }
  }

  private void needConstant(Object constant) {
    if (constant instanceof Type type) {
      needType(type);
    } else if (constant instanceof Handle handle) {
      needMember(
          handle.getOwner(),
          handle.getName(),
          handle.getDesc(),
          handle.getTag() == Opcodes.H_INVOKESTATIC);
    }
  }

  private void needType(Type type) {
    if (type.getSort() == Type.METHOD) {
      needType(type.getReturnType());
      Stream.of(type.getArgumentTypes()).forEach(this::needType);
    } else if (type.getSort() == Type.ARRAY) {
      needType(type.getElementType());
    } else if (type.getSort() == Type.OBJECT) {
      needClass(type.getInternalName());
    }
  }

  private Optional<ClassNode> needClass(String name) {
    Optional<ClassNode> type = index.find(name);
    if (type.isEmpty()) {
      fault("needs class " + name);
    }
    return type;
  }

  private void needMember(String owner, String name, String descriptor, boolean isStatic) {
    // An array has Object's methods, and a method handle's invoke takes any descriptor.
    if (owner.startsWith("[")
        || (owner.equals("java/lang/invoke/MethodHandle") && name.matches("invoke(Exact)?"))) {
      return;
    }
    needClass(owner)
        .map(type -> name.equals("<init>") ? List.of(type) : index.lineage(type))
        .filter(
            types -> types.stream().noneMatch(type -> offers(type, name + descriptor, isStatic)))
        .ifPresent(types -> fault("needs " + owner + "." + name + " " + descriptor));
  }

  private boolean offers(ClassNode type, String member, boolean isStatic) {
    return Stream.concat(
            type.methods.stream().filter(m -> member.equals(m.name + m.desc)).map(m -> m.access),
            type.fields.stream().filter(f -> member.equals(f.name + f.desc)).map(f -> f.access))
        .anyMatch(access -> has(access, Opcodes.ACC_STATIC) == isStatic && visible(type, access));
  }

  private boolean visible(ClassNode owner, int access) {
    return owner.name.startsWith("io/joinpilot/")
        || has(access, Opcodes.ACC_PUBLIC | Opcodes.ACC_PROTECTED);
  }

  private static boolean has(int access, int anyOf) {
    return (access & anyOf) != 0;
  }

  private void fault(String what) {
    faults.add(subject.name + " " + what);
  }
}
