/* Etho: behaviour for game characters, crowds and artificial life. This header includes all the others. */
#ifndef ETHO_ETHO_H
#define ETHO_ETHO_H

#include "etho/agent.h"
#include "etho/base.h"
#include "etho/bulk.h"
#include "etho/draw.h"
#include "etho/edit.h"
#include "etho/host_node.h"
#include "etho/message.h"
#include "etho/pace.h"
#include "etho/probe.h"
#include "etho/program.h"
#include "etho/recording.h"
#include "etho/registry.h"
#include "etho/snapshot.h"
#include "etho/space.h"
#include "etho/value.h"
#include "etho/world.h"

#endif
