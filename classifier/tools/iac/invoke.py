# Stands in for Invoke's context and for Fabric, while a task is judged. It is never run.
import subprocess


class Settings:
    hosts = []
    host_string = None
    roledefs = {}
    stage = UNKNOWN

    def update(self, values=None, **more):
        self.hosts = (values or more).get("hosts", self.hosts)


class Block:
    def __enter__(self):
        return self

    def __exit__(self, *failure):
        pass


env = Settings()


def local(command, *args, **options):
    return subprocess.run(command, shell=True, env=options.get("env"))


def run(command, *args, **options):
    for host in [env.host_string] if env.host_string else env.hosts or [env.stage]:
        Context(host).run(command)
    return UNKNOWN


def put(source=None, *args, **options):
    return run("touch upload")


def execute(task, *args, **options):
    return task(*args)


def cd(*args, **options):
    return Block()


sudo = run
lcd = prefix = settings = shell_env = hide = cd


class Context:
    def __init__(self, host=None):
        self.host = host

    def run(self, command, **options):
        if self.host is None:
            return local(command, **options)
        return subprocess.run(["ssh", self.host, command])

    def sudo(self, command, **options):
        return self.run(command)

    def local(self, command, **options):
        return local(command, **options)

    def put(self, *args, **options):
        return self.run("touch upload")

    def cd(self, path):
        return Block()

    def prefix(self, command):
        return Block()
