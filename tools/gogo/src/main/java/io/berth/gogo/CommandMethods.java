package io.berth.gogo;

import io.berth.commands.Shell;
import io.berth.commands.ShellCommand;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.apache.felix.service.command.CommandSession;
import org.apache.felix.service.command.Descriptor;
import org.objectweb.asm.AnnotationVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * An object with a public method for each command. Gogo's {@code help} lists only the commands that are methods, and
 * takes their descriptions from annotations, so the methods are generated into a subclass. Each is equivalent to
 *
 * <pre>
 * &#64;Descriptor(description)
 * public void why(CommandSession session, &#64;Descriptor(synopsis) Object... words) {
 *     execute(index, session, words);
 * }</pre>
 */
public abstract class CommandMethods {
    private static final List<ShellCommand> COMMANDS = ShellCommand.all();
    private static final String SUPERCLASS = Type.getInternalName(CommandMethods.class);
    private static final Type SESSION = Type.getType(CommandSession.class);
    private static final Type WORDS = Type.getType(Object[].class);

    private final Function<CommandSession, Shell> shells;

    CommandMethods(Function<CommandSession, Shell> shells) {
        this.shells = shells;
    }

    static CommandMethods create(Function<CommandSession, Shell> shells) throws ReflectiveOperationException {
        // A hidden class can be defined again each time that the component is activated.
        return MethodHandles.lookup()
                .defineHiddenClass(subclass(), true)
                .lookupClass()
                .asSubclass(CommandMethods.class)
                .getConstructor(Function.class)
                .newInstance(shells);
    }

    final void execute(int index, CommandSession session, Object[] words) throws IOException, InterruptedException {
        COMMANDS.get(index).execute(shells.apply(session), Arrays.asList(words));
    }

    private static byte[] subclass() {
        ClassWriter type = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        type.visit(Opcodes.V17, Opcodes.ACC_PUBLIC | Opcodes.ACC_FINAL, SUPERCLASS + "$All", null, SUPERCLASS, null);
        addConstructor(type);
        for (int index = 0; index < COMMANDS.size(); index++) {
            addMethod(type, index);
        }
        type.visitEnd();
        return type.toByteArray();
    }

    private static void addConstructor(ClassWriter type) {
        String descriptor = Type.getMethodDescriptor(Type.VOID_TYPE, Type.getType(Function.class));
        MethodVisitor code = type.visitMethod(Opcodes.ACC_PUBLIC, "<init>", descriptor, null, null);
        code.visitCode();
        code.visitVarInsn(Opcodes.ALOAD, 0);
        code.visitVarInsn(Opcodes.ALOAD, 1);
        code.visitMethodInsn(Opcodes.INVOKESPECIAL, SUPERCLASS, "<init>", descriptor, false);
        finish(code);
    }

    private static void addMethod(ClassWriter type, int index) {
        ShellCommand command = COMMANDS.get(index);
        MethodVisitor code = type.visitMethod(
                Opcodes.ACC_PUBLIC | Opcodes.ACC_VARARGS,
                command.name(),
                Type.getMethodDescriptor(Type.VOID_TYPE, SESSION, WORDS),
                null,
                null);
        String annotation = Type.getDescriptor(Descriptor.class);
        describe(code.visitAnnotation(annotation, true), command.description());
        describe(code.visitParameterAnnotation(1, annotation, true), command.synopsis());
        code.visitCode();
        code.visitVarInsn(Opcodes.ALOAD, 0);
        code.visitLdcInsn(index);
        code.visitVarInsn(Opcodes.ALOAD, 1);
        code.visitVarInsn(Opcodes.ALOAD, 2);
        String execute = Type.getMethodDescriptor(Type.VOID_TYPE, Type.INT_TYPE, SESSION, WORDS);
        code.visitMethodInsn(Opcodes.INVOKEVIRTUAL, SUPERCLASS, "execute", execute, false);
        finish(code);
    }

    private static void describe(AnnotationVisitor annotation, String text) {
        annotation.visit("value", text);
        annotation.visitEnd();
    }

    private static void finish(MethodVisitor code) {
        code.visitInsn(Opcodes.RETURN);
        code.visitMaxs(0, 0);
        code.visitEnd();
    }
}
