from .cli import run

if __name__ == "__main__":  # a cluster's workers import this module too
    run()
