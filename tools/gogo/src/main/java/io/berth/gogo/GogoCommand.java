package io.berth.gogo;

import io.berth.commands.Shell;
import io.berth.commands.ShellCommand;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.util.Arrays;
import java.util.List;
import org.apache.felix.service.command.CommandSession;
import org.apache.felix.service.command.Descriptor;
import org.apache.felix.service.command.Function;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.AnnotationVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * One command as Gogo sees it. It is a {@link Function}, which gets its words as they were typed: a method would get
 * {@code 1.10} as the number 1.1.
 *
 * <p>Gogo's {@code help} lists only the commands that are methods, and takes their descriptions from annotations, so a
 * method is generated into a subclass. It is equivalent to
 *
 * <pre>
 * &#64;Descriptor(description)
 * public void why(CommandSession session, &#64;Descriptor(synopsis) Object... words) {
 *     run(session, words);
 * }</pre>
 */
public abstract class GogoCommand implements Function {
    private static final String SUPERCLASS = Type.getInternalName(GogoCommand.class);
    private static final Type SESSION = Type.getType(CommandSession.class);
    private static final Type WORDS = Type.getType(Object[].class);

    /** Gives what a session's commands may use. */
    interface Shells {
        Shell of(CommandSession session);
    }

    private final ShellCommand command;
    private final Shells shells;

    GogoCommand(ShellCommand command, Shells shells) {
        this.command = command;
        this.shells = shells;
    }

    static GogoCommand create(ShellCommand command, Shells shells) throws ReflectiveOperationException {
        // A hidden class can be defined again each time that the component is activated.
        return MethodHandles.lookup()
                .defineHiddenClass(subclass(command), true)
                .lookupClass()
                .asSubclass(GogoCommand.class)
                .getConstructor(ShellCommand.class, Shells.class)
                .newInstance(command, shells);
    }

    @Override
    public final @Nullable Object execute(CommandSession session, List<Object> words)
            throws IOException, InterruptedException {
        command.execute(shells.of(session), words);
        return null;
    }

    final void run(CommandSession session, Object[] words) throws IOException, InterruptedException {
        execute(session, Arrays.asList(words));
    }

    private static byte[] subclass(ShellCommand command) {
        ClassWriter type = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        type.visit(
                Opcodes.V17, Opcodes.ACC_PUBLIC | Opcodes.ACC_FINAL, SUPERCLASS + "$Described", null, SUPERCLASS, null);
        addConstructor(type);
        addMethod(type, command);
        type.visitEnd();
        return type.toByteArray();
    }

    private static void addConstructor(ClassWriter type) {
        String descriptor =
                Type.getMethodDescriptor(Type.VOID_TYPE, Type.getType(ShellCommand.class), Type.getType(Shells.class));
        MethodVisitor code = type.visitMethod(Opcodes.ACC_PUBLIC, "<init>", descriptor, null, null);
        code.visitCode();
        code.visitVarInsn(Opcodes.ALOAD, 0);
        code.visitVarInsn(Opcodes.ALOAD, 1);
        code.visitVarInsn(Opcodes.ALOAD, 2);
        code.visitMethodInsn(Opcodes.INVOKESPECIAL, SUPERCLASS, "<init>", descriptor, false);
        finish(code);
    }

    private static void addMethod(ClassWriter type, ShellCommand command) {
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

        code.visitVarInsn(Opcodes.ALOAD, 1);
        code.visitVarInsn(Opcodes.ALOAD, 2);
        String run = Type.getMethodDescriptor(Type.VOID_TYPE, SESSION, WORDS);
        code.visitMethodInsn(Opcodes.INVOKEVIRTUAL, SUPERCLASS, "run", run, false);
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
