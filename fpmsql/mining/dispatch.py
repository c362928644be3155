from functools import partial
import numpy as np
from ..arrays import *
from ..request import parse_request
from ..scheduler import Runtime
from ..udfs.memory import Memory
from ..udfs.goal import *
from ..udfs.patterns import relabel
from .source import read_source
from .query import Query
from .eclat import eclat
import time
LOG=[]
def run(call,data,checkpoint):
    t=time.perf_counter()
    r=parse_request(call['options'].as_py())
    source=read_source(call,data)
    rt=Runtime(call['threads'].as_py(),Memory(1<<34),checkpoint)
    labels=to_numpy(call['labels'].values,np.int32).copy() if call['labels'].is_valid else np.arange(1,len(source.tidmap.codes)+1,dtype=np.int32)
    it=eclat(source,rt,Query(Goal(['all','closed','maximal'].index(r.target)),Bars(source.thresholds)))
    t1=time.perf_counter()
    for p in it:
        if p.rows:
            relabel(p.items,labels)
            yield struct_array(segment=p.segments+1,items=list_array(p.starts,from_numpy(p.items)),count=p.counts)
    LOG[:]=[t,t1,time.perf_counter()]
