package io.berth.clients.weave;

import static org.objectweb.asm.Opcodes.ACC_INTERFACE;
import static org.objectweb.asm.Opcodes.ACC_PRIVATE;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ACC_SYNTHETIC;
import static org.objectweb.asm.Opcodes.ACONST_NULL;
import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.ASM9;
import static org.objectweb.asm.Opcodes.CHECKCAST;
import static org.objectweb.asm.Opcodes.H_INVOKESTATIC;
import static org.objectweb.asm.Opcodes.H_INVOKEVIRTUAL;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.IRETURN;
import static org.objectweb.asm.Opcodes.POP;

import io.berth.clients.woven.Loads;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

/** Finds and replaces the calls that load a library. A replacement has no branch, so a class keeps its stack map frames. */
public final class LoadCalls {
    private static final String RUNTIME = "java/lang/Runtime";
    private static final int METHOD_REFERENCE_TAG = 10;

    /** Each is an owner, a name and the parameters. JNA's result types differ between its versions. */
    private static final Set<String> KNOWN = Set.of(
            "java/lang/System.load(Ljava/lang/String;)",
            "java/lang/System.loadLibrary(Ljava/lang/String;)",
            "java/lang/Runtime.load(Ljava/lang/String;)",
            "java/lang/Runtime.loadLibrary(Ljava/lang/String;)",
            "com/sun/jna/Native.load(Ljava/lang/String;Ljava/lang/Class;)",
            "com/sun/jna/Native.load(Ljava/lang/String;Ljava/lang/Class;Ljava/util/Map;)",
            "com/sun/jna/Native.loadLibrary(Ljava/lang/String;Ljava/lang/Class;)",
            "com/sun/jna/Native.loadLibrary(Ljava/lang/String;Ljava/lang/Class;Ljava/util/Map;)",
            "com/sun/jna/Native.register(Ljava/lang/String;)",
            "com/sun/jna/Native.register(Ljava/lang/Class;Ljava/lang/String;)",
            "com/sun/jna/NativeLibrary.getInstance(Ljava/lang/String;)",
            "com/sun/jna/NativeLibrary.getInstance(Ljava/lang/String;Ljava/lang/ClassLoader;)",
            "com/sun/jna/NativeLibrary.getInstance(Ljava/lang/String;Ljava/util/Map;)");

    private static final Set<String> OWNERS =
            Set.of("java/lang/System", RUNTIME, "com/sun/jna/Native", "com/sun/jna/NativeLibrary");

    private static final int PADDED_ARGUMENTS = 3;
    private static final String LOOKUP = "Ljava/lang/invoke/MethodHandles$Lookup;";
    private static final String CALL = "(" + "Ljava/lang/Object;".repeat(PADDED_ARGUMENTS) + LOOKUP
            + "Ljava/lang/String;".repeat(3) + ")Ljava/lang/Object;";

    private record Call(String owner, String name, String descriptor) {
        boolean loadsALibrary() {
            return OWNERS.contains(owner)
                    && KNOWN.contains(owner + "." + name + descriptor.substring(0, descriptor.indexOf(')') + 1));
        }

        /** Returns the descriptor of a static method that takes the same values off the stack. */
        String asStatic() {
            return owner.equals(RUNTIME) ? "(L" + RUNTIME + ";" + descriptor.substring(1) : descriptor;
        }

        int operands() {
            return Type.getArgumentCount(asStatic());
        }

        Type result() {
            return Type.getReturnType(descriptor);
        }
    }

    private LoadCalls() {}

    public static boolean occurIn(byte[] classFile) {
        return !in(classFile).isEmpty();
    }

    static boolean useJna(byte[] classFile) {
        return in(classFile).stream().anyMatch(call -> call.owner().startsWith("com/sun/jna/"));
    }

    static boolean useJni(byte[] classFile) {
        return in(classFile).stream().anyMatch(call -> call.owner().startsWith("java/"));
    }

    /** Reads only the constant pool, since every class in the framework comes through here. JNA's own calls do not count. */
    private static List<Call> in(byte[] classFile) {
        ClassReader reader = new ClassReader(classFile);
        char[] buffer = new char[reader.getMaxStringLength()];
        List<Call> calls = new ArrayList<>();
        for (int i = 1; i < reader.getItemCount(); i++) {
            int item = reader.getItem(i);
            if (item != 0 && reader.readByte(item - 1) == METHOD_REFERENCE_TAG) {
                String owner = reader.readClass(item, buffer);
                if (OWNERS.contains(owner)) {
                    int member = reader.getItem(reader.readUnsignedShort(item + 2));
                    calls.add(new Call(owner, reader.readUTF8(member, buffer), reader.readUTF8(member + 2, buffer)));
                }
            }
        }
        calls.removeIf(call -> !call.loadsALibrary() || reader.getClassName().matches("com/sun/jna/[^/]+"));
        return calls;
    }

    /** Returns the class with those calls going to {@link Loads}. */
    public static byte[] redirected(byte[] classFile) {
        return replaced(classFile, (call, code) -> {
            for (int i = call.operands(); i < PADDED_ARGUMENTS; i++) {
                code.visitInsn(ACONST_NULL);
            }
            code.visitMethodInsn(INVOKESTATIC, "java/lang/invoke/MethodHandles", "lookup", "()" + LOOKUP, false);
            code.visitLdcInsn(call.owner().replace('/', '.'));
            code.visitLdcInsn(call.name());
            code.visitLdcInsn(call.descriptor());
            code.visitMethodInsn(INVOKESTATIC, Type.getInternalName(Loads.class), "call", CALL, false);
            if (call.result().equals(Type.VOID_TYPE)) {
                code.visitInsn(POP);
            } else {
                code.visitTypeInsn(CHECKCAST, call.result().getInternalName());
            }
        });
    }

    /** Returns the class with those calls doing nothing. */
    public static byte[] removed(byte[] classFile) {
        return replaced(classFile, (call, code) -> {
            for (int i = 0; i < call.operands(); i++) {
                code.visitInsn(POP);
            }
            if (!call.result().equals(Type.VOID_TYPE)) {
                code.visitInsn(ACONST_NULL);
            }
        });
    }

    private static byte[] replaced(byte[] classFile, BiConsumer<Call, MethodVisitor> replacement) {
        ClassReader reader = new ClassReader(classFile);
        ClassWriter writer = new ClassWriter(reader, ClassWriter.COMPUTE_MAXS);
        reader.accept(new Replacer(reader, writer, replacement), 0);
        return writer.toByteArray();
    }

    /** A method reference, such as {@code System::loadLibrary}, is pointed at a new method that has the replacement. */
    private static final class Replacer extends ClassVisitor {
        private static final String BRIDGE = "berth$load$";

        private final ClassReader reader;
        private final BiConsumer<Call, MethodVisitor> replacement;
        private final List<Call> bridged = new ArrayList<>();

        Replacer(ClassReader reader, ClassVisitor next, BiConsumer<Call, MethodVisitor> replacement) {
            super(ASM9, next);
            this.reader = reader;
            this.replacement = replacement;
        }

        @Override
        public MethodVisitor visitMethod(int access, String method, String type, String signature, String[] thrown) {
            MethodVisitor code = super.visitMethod(access, method, type, signature, thrown);
            return new MethodVisitor(ASM9, code) {
                @Override
                public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean face) {
                    Call call = new Call(owner, name, descriptor);
                    if (call.loadsALibrary()) {
                        replacement.accept(call, code);
                    } else {
                        super.visitMethodInsn(opcode, owner, name, descriptor, face);
                    }
                }

                @Override
                public void visitInvokeDynamicInsn(String name, String descriptor, Handle linker, Object... constants) {
                    Object[] redirected = Stream.of(constants)
                            .map(each -> each instanceof Handle handle ? bridgeTo(handle) : each)
                            .toArray();
                    super.visitInvokeDynamicInsn(name, descriptor, linker, redirected);
                }
            };
        }

        private Handle bridgeTo(Handle handle) {
            Call call = new Call(handle.getOwner(), handle.getName(), handle.getDesc());
            if (handle.getTag() < H_INVOKEVIRTUAL || !call.loadsALibrary()) {
                return handle;
            }
            bridged.add(call);
            boolean inInterface = (reader.getAccess() & ACC_INTERFACE) != 0;
            return new Handle(
                    H_INVOKESTATIC, reader.getClassName(), BRIDGE + (bridged.size() - 1), call.asStatic(), inInterface);
        }

        @Override
        public void visitEnd() {
            for (int i = 0; i < bridged.size(); i++) {
                Call call = bridged.get(i);
                MethodVisitor code = super.visitMethod(
                        ACC_PRIVATE | ACC_STATIC | ACC_SYNTHETIC, BRIDGE + i, call.asStatic(), null, null);
                code.visitCode();
                for (int operand = 0; operand < call.operands(); operand++) {
                    code.visitVarInsn(ALOAD, operand);
                }
                replacement.accept(call, code);
                code.visitInsn(call.result().getOpcode(IRETURN));
                code.visitMaxs(0, 0);
                code.visitEnd();
            }
            super.visitEnd();
        }
    }
}
