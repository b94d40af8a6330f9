package io.berth.clients.weave;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * What one class has to do with native code.
 *
 * @param jnaFunctions the methods of an interface that extends JNA's {@code Library}
 * @param usesJna whether it loads a library through JNA
 * @param usesJni whether it loads a library through the JDK
 */
public record ClassSummary(
        String name, List<NativeMethod> nativeMethods, List<String> jnaFunctions, boolean usesJna, boolean usesJni) {
    public static ClassSummary of(byte[] classFile) {
        ClassReader reader = new ClassReader(classFile);
        String name = reader.getClassName().replace('/', '.');
        boolean isLibrary = List.of(reader.getInterfaces()).contains("com/sun/jna/Library");
        List<NativeMethod> natives = new ArrayList<>();
        List<String> functions = new ArrayList<>();
        ClassVisitor visitor = new ClassVisitor(Opcodes.ASM9) {
            @Override
            public @Nullable MethodVisitor visitMethod(
                    int access, String method, String descriptor, String signature, String[] exceptions) {
                if ((access & Opcodes.ACC_NATIVE) != 0) {
                    natives.add(new NativeMethod(name, method, descriptor));
                } else if (isLibrary && (access & Opcodes.ACC_ABSTRACT) != 0) {
                    functions.add(method);
                }
                return null;
            }
        };
        reader.accept(visitor, ClassReader.SKIP_CODE);
        return new ClassSummary(
                name,
                List.copyOf(natives),
                List.copyOf(functions),
                LoadCalls.useJna(classFile),
                LoadCalls.useJni(classFile));
    }

    public boolean loadsALibrary() {
        return usesJna || usesJni;
    }

    public boolean isOfInterest() {
        return loadsALibrary() || !nativeMethods.isEmpty() || !jnaFunctions.isEmpty();
    }
}
